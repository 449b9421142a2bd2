package dev.drover.daemon.journal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;

/** Brings an older journal's JSON up to date in memory. The next save writes it in the present version. */
final class JournalMigration {
    private JournalMigration() {}

    /** Version 2 only adds fields. Each gets the value that means what version 1 did. */
    static void fromVersion1(ObjectNode journal) {
        addFields(journal);
        journal.putArray("edited");
        if (journal.get("update") instanceof ObjectNode update) {
            update.putObject("acted").put("finished", 0).put("restarts", 0).put("invocation", "");
            update.at("/plan/before").forEach(JournalMigration::acceptSkippedUnit);
            if (!update.path("phase").asText().equals("WRITE")) {
                update.at("/plan/changes").forEach(JournalMigration::acceptSkippedUnit);
            }
        }
    }

    /** Version 3 adds the trial. An update that began without a guard ends without one. */
    static void fromVersion2(ObjectNode journal, JsonNode noTrial) {
        journal.putNull("unconfirmed");
        if (journal.get("update") instanceof ObjectNode update) {
            update.set("trial", noTrial);
        }
    }

    /** Version 1 skipped a unit that is missing or masked. A setting with links asks nothing of such a unit either. */
    private static void acceptSkippedUnit(JsonNode change) {
        if (change instanceof ObjectNode setting
                && setting.path("type").asText().equals("enabled")) {
            ObjectNode links = setting.putObject("links");
            links.putArray("units");
            links.putArray("links");
        }
    }

    private static void addFields(JsonNode node) {
        node.forEach(JournalMigration::addFields);
        if (node instanceof ObjectNode object) {
            switch (object.path("type").asText()) {
                case "file", "directory", "link" -> object.putArray("kept");
                case "absent" -> object.put("onTheWay", false);
                case "present" -> object.putObject("extendedAttributes");
                case "enabled" -> object.putNull("links");
                case "sshKeys" -> object.putArray("revoked");
                default -> {}
            }
        }
    }
}
