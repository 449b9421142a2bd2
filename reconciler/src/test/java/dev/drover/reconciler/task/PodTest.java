package dev.drover.reconciler.task;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodTest {
    private static final Instant ATTEMPT_STARTED = Instant.parse("2026-01-01T12:00:00Z");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            true  | 11:00 | {}
            true  | 13:00 | {}
            true  | 11:00 | {'metadata':{'ownerReferences':[{'kind':'ReplicaSet','controller':true}]}}
            false | 11:00 | {'metadata':{'ownerReferences':[{'kind':'DaemonSet','controller':true}]}}
            false | 11:00 | {'metadata':{'annotations':{'kubernetes.io/config.mirror':'abc'}}}
            false | 11:00 | {'status':{'phase':'Succeeded'}}
            false | 11:00 | {'status':{'phase':'Failed'}}
            true  | 11:00 | {'spec':{'tolerations':[{'operator':'Exists'}]}}
            false | 13:00 | {'spec':{'tolerations':[{'operator':'Exists'}]}}
            false | 13:00 | {'spec':{'tolerations':[{'key':'node.kubernetes.io/unschedulable','effect':'NoSchedule'}]}}
            true  | 13:00 | {'spec':{'tolerations':[{'key':'node.kubernetes.io/not-ready','effect':'NoExecute'}]}}
            """)
    void evictsOnlyPodsThatCanLeave(boolean leaves, String createdAt, String json) throws IOException {
        JsonNode pod = new ObjectMapper().readTree(json.replace('\'', '"'));
        pod.withObjectProperty("metadata").put("creationTimestamp", "2026-01-01T" + createdAt + ":00Z");
        assertThat(new Pod(pod).hasToLeave(ATTEMPT_STARTED)).isEqualTo(leaves);
    }
}
