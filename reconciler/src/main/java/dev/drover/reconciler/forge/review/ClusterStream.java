package dev.drover.reconciler.forge.review;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.drover.model.config.SecretUrls;
import dev.drover.model.kind.ConfigRepository;
import dev.drover.model.kind.PoolRollout;
import dev.drover.reconciler.state.BaseImages;
import dev.drover.reconciler.state.ClusterState;
import dev.drover.reconciler.state.Decoder;
import dev.drover.reconciler.state.Live;
import dev.drover.reconciler.state.McoDecoder;
import dev.drover.reconciler.state.McoState;
import dev.drover.reconciler.state.NodeState;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Passes a cluster's state to another process, object by object, so that neither side holds it twice. The values of Secrets stay behind. */
final class ClusterStream {
    private ClusterStream() {}

    static void send(ClusterState cluster, PlannerPipe pipe) throws IOException {
        sendAll(cluster.nodes(), pipe);
        sendAll(cluster.pools().stream().map(pool -> pool.object().json()).toList(), pipe);
        sendAll(
                cluster.configs().stream()
                        .map(config -> SecretUrls.withoutValues(config.json()))
                        .toList(),
                pipe);
        sendAll(stored(cluster.policies()), pipe);
        sendAll(stored(cluster.machineConfiguration().stream().toList()), pipe);
        sendAll(cluster.rollouts(), pipe);
        sendAll(cluster.repository().stream().toList(), pipe);
        pipe.send(cluster.mco().upgrading());
        pipe.send(cluster.mco().images());
        sendAll(cluster.mco().builds(), pipe);
        sendAll(stored(cluster.mco().generators()), pipe);
    }

    static ClusterState receive(PlannerPipe pipe, Decoder decoder) throws IOException {
        return new ClusterState(
                receiveAll(pipe, NodeState.class, Function.identity()),
                receiveAll(pipe, ObjectNode.class, decoder::pool),
                receiveAll(pipe, ObjectNode.class, decoder::config),
                receiveAll(pipe, ObjectNode.class, decoder::policy),
                receiveAll(pipe, ObjectNode.class, decoder::machineConfiguration).stream()
                        .findFirst(),
                receiveAll(pipe, PoolRollout.class, Function.identity()),
                receiveAll(pipe, ConfigRepository.class, Function.identity()).stream()
                        .findFirst(),
                new McoState(
                        pipe.receive(Boolean.class),
                        pipe.receive(BaseImages.class),
                        receiveAll(pipe, McoState.ImageBuild.class, Function.identity()),
                        receiveAll(pipe, ObjectNode.class, McoDecoder::generator)));
    }

    private static <T> List<? extends JsonNode> stored(List<Live<T>> objects) {
        return objects.stream().map(Live::json).toList();
    }

    private static void sendAll(List<?> objects, PlannerPipe pipe) throws IOException {
        pipe.send(objects.size());
        for (Object object : objects) {
            pipe.send(object);
        }
    }

    private static <S, T> List<T> receiveAll(PlannerPipe pipe, Class<S> sent, Function<S, T> decode)
            throws IOException {
        List<T> objects = new ArrayList<>();
        for (int left = pipe.receive(Integer.class); left > 0; left--) {
            objects.add(decode.apply(pipe.receive(sent)));
        }
        return List.copyOf(objects);
    }
}
