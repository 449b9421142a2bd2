package dev.drover.model.effect;

/** One key of a Secret in Drover's namespace, from which a file takes its content. */
public record SecretReference(String name, String key) {
    public static final String SCHEME = "secret:";

    /** As a file's source spells it. */
    public String url() {
        return SCHEME + this;
    }

    @Override
    public String toString() {
        return name + "/" + key;
    }
}
