package dev.drover.reconciler.notify;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.kube.ApiException;
import dev.drover.kube.ClusterKind;
import dev.drover.kube.KubeApi;
import dev.drover.model.yaml.Json;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The ConfigMap {@value #NAME}, with a key for each receiver. A value is {@code v1 SINCE SEQUENCE}, with the time in Unix seconds. */
record StoredCursors(KubeApi api) implements Cursor.Storage {
    private static final String NAME = "drover-notifications";
    private static final String PATH = ClusterKind.CONFIG_MAP.path(NAME);
    private static final Pattern VALUE = Pattern.compile("v1 (\\d{1,12}) (\\d{1,18})");

    @Override
    public Map<String, Cursor> load() {
        Map<String, Cursor> cursors = new HashMap<>();
        api.get(PATH)
                .ifPresent(configMap -> configMap.path("data").forEachEntry((receiver, text) -> {
                    Matcher value = VALUE.matcher(text.asText());
                    if (value.matches()) {
                        cursors.put(
                                receiver,
                                new Cursor(
                                        Instant.ofEpochSecond(Long.parseLong(value.group(1))),
                                        Long.parseLong(value.group(2))));
                    }
                }));
        return cursors;
    }

    @Override
    public void save(String receiver, Cursor cursor) {
        ObjectNode configMap = Json.object().put("apiVersion", "v1").put("kind", "ConfigMap");
        configMap.putObject("metadata").put("name", NAME);
        configMap.putObject("data").put(receiver, "v1 " + cursor.since().getEpochSecond() + " " + cursor.sequence());
        try {
            api.send(KubeApi.Request.mergePatch(PATH, configMap));
        } catch (ApiException e) {
            if (!e.notFound()) {
                throw e;
            }
            api.send(KubeApi.Request.json("POST", ClusterKind.CONFIG_MAP.path(), configMap));
        }
    }

    @Override
    public void remove(String receiver) {
        ObjectNode patch = Json.object();
        patch.putObject("data").putNull(receiver);
        api.send(KubeApi.Request.mergePatch(PATH, patch));
    }
}
