package dev.drover.reconciler.effect;

/** Where a hook's Job stands. The detail says why it failed, or why that cannot be told yet. */
public record HookProgress(State state, String detail) {
    public static final HookProgress RUNNING = new HookProgress(State.RUNNING, "");
    public static final HookProgress SUCCEEDED = new HookProgress(State.SUCCEEDED, "");

    public enum State {
        RUNNING,
        SUCCEEDED,
        FAILED
    }

    public static HookProgress failed(String why) {
        return new HookProgress(State.FAILED, why);
    }
}
