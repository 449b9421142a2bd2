package dev.drover.daemon.host;

import dev.drover.model.change.Action;
import dev.drover.model.effect.Content;
import dev.drover.model.effect.PathEntry;
import java.util.List;
import java.util.Map;

/**
 * What a guard does to put the previous config back, in this order.
 *
 * @param reason for the host's log
 * @param removals deepest first
 * @param entries parents first
 * @param commands for the boot loader, the image and the trust store; each may run twice
 * @param changesDeployment whether the host then boots another deployment, which has an /etc of its own
 * @param actions what brings it all into force
 */
public record Rollback(
        String reason,
        List<Removal> removals,
        List<Entry> entries,
        List<UnitLinks> unitLinks,
        List<List<String>> commands,
        boolean changesDeployment,
        List<Action> actions) {

    /** A directory goes only if it is empty. */
    public record Removal(String path, boolean onlyDirectory) {}

    public record Entry(PathEntry entry, Map<String, Content> extendedAttributes) {}

    /**
     * The operating system's share.
     *
     * @param files those to put back as they are now, before the commands run
     */
    public record OfOs(List<String> files, List<List<String>> commands, boolean changesDeployment) {
        public static final OfOs NOTHING = new OfOs(List.of(), List.of(), false);
    }
}
