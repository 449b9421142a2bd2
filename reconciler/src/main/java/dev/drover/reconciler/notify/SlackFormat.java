package dev.drover.reconciler.notify;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.yaml.Json;
import java.time.Duration;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A message of blocks for an incoming webhook. Only the links are mrkdwn, and Drover makes those. */
final class SlackFormat implements ReceiverFormat {
    /** Slack allows 150 characters in a header and 3,000 in a section. A code point may count as two. */
    private static final int HEADER = 140;

    private static final int SECTION = 1400;

    @Override
    public String body(Notification notification) {
        String title = ChatText.inert(notification.title(), HEADER);
        ObjectNode message = Json.object()
                .put("text", escaped(title))
                .put("mrkdwn", false)
                .put("unfurl_links", false)
                .put("unfurl_media", false);
        ArrayNode blocks = message.putArray("blocks");
        blocks.addObject().put("type", "header").set("text", plain(title));
        for (Notification.Fact fact : notification.facts()) {
            blocks.addObject()
                    .put("type", "section")
                    .set("text", plain(fact.label() + ": " + ChatText.inert(fact.value(), SECTION)));
        }
        String links = Stream.concat(
                        notification.page().map(url -> link(url, "Status page")).stream(),
                        notification.commitOnForge().map(url -> link(url, "Commit")).stream())
                .collect(Collectors.joining(" | "));
        if (!links.isEmpty()) {
            blocks.addObject()
                    .put("type", "context")
                    .putArray("elements")
                    .addObject()
                    .put("type", "mrkdwn")
                    .put("verbatim", true)
                    .put("text", links);
        }
        return message.toString();
    }

    @Override
    public Duration pace() {
        return Duration.ofSeconds(1);
    }

    private static ObjectNode plain(String text) {
        return Json.object().put("type", "plain_text").put("emoji", false).put("text", text);
    }

    private static String link(String url, String label) {
        return "<" + escaped(url).replace("|", "%7C") + "|" + label + ">";
    }

    private static String escaped(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;");
    }
}
