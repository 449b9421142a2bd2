package dev.drover.sandbox.program;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A program that a sandbox or a test runs, and the version that is fetched if the machine has none. */
public enum Program {
    KUBE_APISERVER("kube-apiserver", "1.34", "kubernetes-server=1.34"),
    KUBE_SCHEDULER("kube-scheduler", "1.34", "kubernetes-server=1.34"),
    KUBE_CONTROLLER_MANAGER("kube-controller-manager", "1.34", "kubernetes-server=1.34"),
    ETCD("etcd", "3", "etcd"),
    KUBECTL("kubectl", "1.34", "kubernetes-client=1.34"),
    GITEA("gitea", "1.25", "gitea=1.25"),
    HELM("helm", "4.2", "kubernetes-helm=4.2");

    private final String command;
    private final String version;
    private final String condaPackage;

    Program(String command, String version, String condaPackage) {
        this.command = command;
        this.version = version;
        this.condaPackage = condaPackage;
    }

    /** Where it is on this machine, after fetching it if need be. */
    public Path path() {
        return Programs.OF_THIS_MACHINE.find(this);
    }

    /** The flags are named without their dashes. */
    public ProcessBuilder command(Map<String, String> flags) {
        List<String> words = new ArrayList<>(List.of(path().toString()));
        flags.forEach((name, value) -> words.add("--" + name + "=" + value));
        return new ProcessBuilder(words);
    }

    String cacheName() {
        return command + "-" + version;
    }

    String condaPackage() {
        return condaPackage;
    }

    @Override
    public String toString() {
        return command;
    }
}
