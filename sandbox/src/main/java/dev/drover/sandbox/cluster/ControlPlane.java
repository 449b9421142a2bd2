package dev.drover.sandbox.cluster;

import dev.drover.sandbox.process.Disk;
import dev.drover.sandbox.process.Resources;
import dev.drover.sandbox.process.Server;
import dev.drover.sandbox.process.Wait;
import dev.drover.sandbox.program.Program;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.fabric8.kubernetes.client.KubernetesClientException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.security.KeyPairGenerator;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * A real etcd and kube-apiserver on loopback, with RBAC and ServiceAccount tokens. Unless {@link Controllers}
 * are started too, nothing collects garbage, and a pod stays where it is put.
 */
public final class ControlPlane implements AutoCloseable {
    private static final String LOOPBACK = "127.0.0.1";

    private final Resources resources = new Resources();
    private final List<Server> servers = new CopyOnWriteArrayList<>();
    private final List<Runnable> launches = new ArrayList<>();
    private final Path dir;
    private final Path logs;
    private final Access admin;
    private String etcd = "";

    private ControlPlane(Path dir, Path logs, Map<String, String> flags) {
        this.dir = Disk.folder(dir.toAbsolutePath());
        this.logs = logs;
        this.admin = resources.orClose(() -> {
            etcd = Server.onFreePorts(this::startEtcd);
            return Server.onFreePorts(() -> startApiServer(flags));
        });
    }

    /** Keeps its data and its logs in the folder, and returns once the API server is ready. */
    public static ControlPlane start(Path dir) {
        return start(dir, dir, Map.of());
    }

    /** The flags, named without their dashes, are added to kube-apiserver's or replace them. */
    public static ControlPlane start(Path dir, Path logs, Map<String, String> flags) {
        return new ControlPlane(dir, logs, flags);
    }

    /** A member of {@code system:masters}. */
    public Access admin() {
        return admin;
    }

    /** Where etcd answers its clients. */
    public URI etcd() {
        return URI.create(etcd);
    }

    /** Throws if etcd or the API server has ended. */
    public void requireRunning() {
        servers.forEach(Server::requireRunning);
    }

    /** Stops both servers, hands over etcd's data folder, as for a backup or a restore, and starts them again on their ports. */
    public void restart(Consumer<Path> whileStopped) {
        servers.forEach(Server::close);
        servers.clear();
        whileStopped.accept(dir.resolve("etcd"));
        launches.forEach(Runnable::run);
        awaitReady(admin);
    }

    private String startEtcd() {
        int port = Server.freePort();
        String clients = "http://" + LOOPBACK + ":" + port;
        String peers = "http://" + LOOPBACK + ":" + Server.freePort();
        Path data = dir.resolve("etcd");
        Disk.deleteTree(data);
        ProcessBuilder etcd = Program.ETCD.command(Map.of(
                "data-dir", data.toString(),
                "listen-client-urls", clients,
                "advertise-client-urls", clients,
                "listen-peer-urls", peers,
                "initial-advertise-peer-urls", peers,
                "initial-cluster", "default=" + peers,
                "unsafe-no-fsync", "true"));
        // etcd refuses a flag that the environment sets too, and 3.4 must be told that Arm will do.
        etcd.environment().keySet().removeIf(name -> name.startsWith("ETCD_"));
        if (System.getProperty("os.arch").equals("aarch64")) {
            etcd.environment().put("ETCD_UNSUPPORTED_ARCH", "arm64");
        }
        run(Program.ETCD, etcd, () -> listens(port));
        return clients;
    }

    private Access startApiServer(Map<String, String> extraFlags) {
        int port = Server.freePort();
        String token = UUID.randomUUID().toString();
        String tokens = Disk.writeSecret(dir.resolve("tokens.csv"), token + ",admin,admin,system:masters\n")
                .toString();
        String signingKey = Disk.writeSecret(dir.resolve("service-accounts.key"), newPrivateKey())
                .toString();
        Map<String, String> flags = new TreeMap<>();
        flags.put("etcd-servers", etcd);
        flags.put("bind-address", LOOPBACK);
        flags.put("advertise-address", LOOPBACK);
        flags.put("secure-port", Integer.toString(port));
        flags.put("endpoint-reconciler-type", "none");
        flags.put("cert-dir", dir.toString());
        flags.put("token-auth-file", tokens);
        flags.put("authorization-mode", "Node,RBAC");
        flags.put("service-account-issuer", "https://kubernetes.default.svc");
        flags.put("service-account-key-file", signingKey);
        flags.put("service-account-signing-key-file", signingKey);
        flags.put("service-cluster-ip-range", "10.96.0.0/24");
        flags.put("allow-privileged", "true");
        // These two leave work for controllers that do not run here.
        flags.put("disable-admission-plugins", "ServiceAccount,TaintNodesByCondition");
        flags.putAll(extraFlags);

        Path certificate = Path.of(
                flags.getOrDefault("tls-cert-file", dir.resolve("apiserver.crt").toString()));
        Supplier<Access> access =
                () -> new Access(URI.create("https://" + LOOPBACK + ":" + port), Disk.read(certificate), token);
        run(Program.KUBE_APISERVER, Program.KUBE_APISERVER.command(flags), () -> listens(port));
        awaitReady(access.get());
        return access.get();
    }

    private void awaitReady(Access access) {
        Config impatient = access.config();
        impatient.setRequestRetryBackoffLimit(0);
        try (KubernetesClient client =
                new KubernetesClientBuilder().withConfig(impatient).build()) {
            Wait.until("kube-apiserver to be ready; its log is in " + logs, () -> {
                requireRunning();
                try {
                    return "ok".equals(client.raw("/readyz"))
                            && client.namespaces().withName("default").get() != null;
                } catch (KubernetesClientException notYet) {
                    return false;
                }
            });
        }
    }

    private void run(Program program, ProcessBuilder command, BooleanSupplier ready) {
        List<String> arguments = List.copyOf(command.command());
        Runnable launch = () -> servers.add(resources.add(
                Server.start(program.toString(), command.command(arguments), logs.resolve(program + ".log"), ready)));
        launch.run();
        launches.add(launch);
    }

    private static boolean listens(int port) {
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return socket.getLocalPort() != port; // a socket can connect to itself
        } catch (IOException notYet) {
            return false;
        }
    }

    private static String newPrivateKey() {
        try {
            KeyPairGenerator generator = KeyPairGenerator.getInstance("RSA");
            generator.initialize(2048);
            String key = Base64.getMimeEncoder()
                    .encodeToString(generator.generateKeyPair().getPrivate().getEncoded());
            return "-----BEGIN PRIVATE KEY-----\n" + key + "\n-----END PRIVATE KEY-----\n";
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    @Override
    public void close() {
        resources.close();
    }
}
