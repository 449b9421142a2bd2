package dev.drover.daemon.update;

import dev.drover.daemon.host.Unavailable;
import dev.drover.daemon.host.Units;
import dev.drover.daemon.journal.JournalStore;
import dev.drover.daemon.journal.Update;
import dev.drover.model.change.Action;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Takes an update's reloads and restarts one at a time, and notes each in the journal so that none is repeated. */
final class ActionRunner {
    private final Units units;
    private final JournalStore store;

    /** The update as this process last saved it before a restart. */
    private @Nullable Update restarting;

    ActionRunner(Units units, JournalStore store) {
        this.units = units;
        this.store = store;
    }

    /** Takes the next action. The caller records that it is finished. */
    void runNext(Update update) throws IOException {
        Action action = update.plan().actions().get(update.actionProgress().finished());
        if (action instanceof Action.Restart restart) {
            restart(update, restart.service());
        } else {
            units.take(action);
        }
    }

    private void restart(Update update, String unit) throws IOException {
        String invocation = units.invocation(unit);
        if (update.actionProgress().isRestarted(invocation)) {
            return;
        }
        if (!update.equals(restarting)) {
            if (update.actionProgress().killsTheDaemon(invocation)) {
                return;
            }
            Update noted = update.withProgress(update.actionProgress().restarting(invocation));
            try {
                store.save(store.load().with(noted));
            } catch (IOException e) {
                throw new Unavailable(String.valueOf(e.getMessage()), e);
            }
            restarting = noted;
        }
        if (update.plan().needsUnaskedDaemonReload()) {
            units.daemonReload();
        }
        units.restart(unit);
    }
}
