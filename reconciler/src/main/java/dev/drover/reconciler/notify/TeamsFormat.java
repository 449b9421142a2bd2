package dev.drover.reconciler.notify;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.yaml.Json;
import dev.drover.reconciler.source.access.BoundedHttp;
import java.time.Duration;

/** An Adaptive Card for a Workflows webhook. It uses text runs, which unlike text blocks and facts are not Markdown. */
final class TeamsFormat implements ReceiverFormat {
    /** Keeps a card below the 28 KB that Teams takes, whatever the script. */
    private static final int LONGEST_VALUE = 600;

    @Override
    public String body(Notification notification) {
        ObjectNode message = Json.object().put("type", "message");
        ObjectNode card = message.putArray("attachments")
                .addObject()
                .put("contentType", "application/vnd.microsoft.card.adaptive")
                .putNull("contentUrl")
                .putObject("content")
                .put("$schema", "http://adaptivecards.io/schemas/adaptive-card.json")
                .put("type", "AdaptiveCard")
                .put("version", "1.2");
        ArrayNode body = card.putArray("body");
        line(body).add(run(notification.title()).put("weight", "Bolder").put("size", "Medium"));
        for (Notification.Fact fact : notification.facts()) {
            line(body)
                    .add(run(fact.label()).put("text", fact.label() + ": ").put("weight", "Bolder"))
                    .add(run(fact.value()));
        }
        ArrayNode actions = card.putArray("actions");
        notification.page().ifPresent(url -> actions.add(button("Status page", url)));
        notification.commitOnForge().ifPresent(url -> actions.add(button("Commit", url)));
        return message.toString();
    }

    @Override
    public Duration pace() {
        return Duration.ofSeconds(1);
    }

    /** The older connectors answer 200, and name the real status in the body. */
    @Override
    public boolean isThrottled(BoundedHttp.Reply reply) {
        return reply.status() == 429 || reply.body().contains("returned HTTP error 429");
    }

    private static ArrayNode line(ArrayNode body) {
        return body.addObject()
                .put("type", "RichTextBlock")
                .put("spacing", "Small")
                .putArray("inlines");
    }

    private static ObjectNode run(String text) {
        return Json.object().put("type", "TextRun").put("text", ChatText.inert(text, LONGEST_VALUE));
    }

    private static ObjectNode button(String title, String url) {
        return Json.object().put("type", "Action.OpenUrl").put("title", title).put("url", url);
    }
}
