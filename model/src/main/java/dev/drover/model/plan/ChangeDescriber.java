package dev.drover.model.plan;

import dev.drover.model.change.Action;
import dev.drover.model.change.Difference;
import dev.drover.model.change.Impact;
import dev.drover.model.effect.Account;
import dev.drover.model.effect.Content;
import dev.drover.model.effect.Kept;
import dev.drover.model.effect.OsImage;
import dev.drover.model.effect.Owner;
import dev.drover.model.effect.PathEntry;
import dev.drover.model.effect.SecretReference;
import dev.drover.model.effect.SecretVersion;
import dev.drover.model.effect.Unit;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Puts the differences of one plan into words. Most pools share worker's, so each is described only once. */
public final class ChangeDescriber {
    private final ContentVisibility visibility;
    private final Optional<ContentDiffer> differ;
    private final Map<Impact.Cause, PlanItem> described = new HashMap<>();

    public ChangeDescriber(ContentVisibility visibility) {
        this(visibility, Optional.of(new ContentDiffer(visibility)));
    }

    private ChangeDescriber(ContentVisibility visibility, Optional<ContentDiffer> differ) {
        this.visibility = visibility;
        this.differ = differ;
    }

    /** One that says that a content changes, and nothing about it. */
    static ChangeDescriber withoutContents(ContentVisibility visibility) {
        return new ChangeDescriber(visibility, Optional.empty());
    }

    public List<PlanItem> items(Impact impact) {
        return impact.causes().stream()
                .map(cause -> described.computeIfAbsent(cause, this::item))
                .toList();
    }

    /** Present when all that asks for the reboot is files and units that the node disruption policy does not cover. */
    public static Optional<String> hint(Impact impact) {
        List<Impact.Cause> causes = impact.worstCauses();
        return causes.isEmpty() || !causes.stream().allMatch(Impact.Cause::byDefault)
                ? Optional.empty()
                : Optional.of("a node disruption policy for "
                        + PlanPhrases.list(causes.stream()
                                .map(cause -> cause.difference().subject())
                                .toList()) + " would avoid the reboot");
    }

    public static List<String> actions(Impact impact) {
        return impact.actions().stream().map(ChangeDescriber::action).toList();
    }

    private static String action(Action action) {
        if (action instanceof Action.Reload reload) {
            return "reload " + reload.service();
        }
        if (action instanceof Action.Restart restart) {
            return "restart " + restart.service();
        }
        return action instanceof Action.DaemonReload
                ? "daemon-reload"
                : action.disruption().toString();
    }

    private PlanItem item(Impact.Cause cause) {
        Difference difference = cause.difference();
        PlanItemBuilder builder = new PlanItemBuilder(cause);
        if (difference instanceof Difference.OfPath path) {
            return path(path, builder);
        }
        if (difference instanceof Difference.OfUnit unit) {
            return unit(unit, builder);
        }
        if (difference instanceof Difference.OfAccount account) {
            return account(account, builder);
        }
        if (difference instanceof Difference.OfKernelArguments arguments) {
            builder.list("", arguments.before(), arguments.after(), visibility::show);
            return builder.item("kernelArguments", PlanItem.Verb.CHANGED);
        }
        if (difference instanceof Difference.OfExtensions extensions) {
            builder.list(
                    "", List.copyOf(extensions.before()), List.copyOf(extensions.after()), UnaryOperator.identity());
            return builder.item("extensions", PlanItem.Verb.CHANGED);
        }
        if (difference instanceof Difference.OfOs os) {
            return os(Optional.of(os.before()), Optional.of(os.after()), builder);
        }
        if (difference instanceof Difference.OfEncoding) {
            builder.details.add(
                    "the effect is the same, but it is written differently, and the MCO updates nodes for that");
            return builder.item("encoding", PlanItem.Verb.CHANGED);
        }
        if (difference instanceof Difference.OfGenerator generator) {
            builder.details.add(
                    "this is its usual disruption; the real one is judged once its controller has generated the config");
            return builder.item("generator", PlanItem.Verb.of(generator.before(), generator.after()));
        }
        builder.details.add("takes effect only on nodes that are installed later");
        return builder.item("installOnly", PlanItem.Verb.CHANGED);
    }

    private PlanItem path(Difference.OfPath path, PlanItemBuilder builder) {
        Optional<PathEntry> before = path.before();
        Optional<PathEntry> after = path.after();
        if (before.isPresent()) {
            builder.field("type", before.map(ChangeDescriber::kind), after.map(ChangeDescriber::kind));
        }
        builder.field("mode", before.flatMap(ChangeDescriber::mode), after.flatMap(ChangeDescriber::mode));
        builder.field(
                "owner",
                before.or(() -> after.filter(entry -> entry.owner().equals(Owner.ROOT)))
                        .map(ChangeDescriber::owner),
                after.map(ChangeDescriber::owner));
        if (before.isPresent() || after.filter(entry -> !entry.kept().isEmpty()).isPresent()) {
            builder.field("keeps", before.map(ChangeDescriber::kept), after.map(ChangeDescriber::kept));
        }
        builder.field("target", before.flatMap(this::target), after.flatMap(this::target));
        differ.ifPresentOrElse(
                present -> builder.add(present.diff(path)),
                () -> noteContent(
                        before.flatMap(ChangeDescriber::content), after.flatMap(ChangeDescriber::content), builder));
        return builder.item(kind(after.or(() -> before).orElseThrow()), PlanItem.Verb.of(before, after));
    }

    private PlanItem unit(Difference.OfUnit difference, PlanItemBuilder builder) {
        Optional<Unit> before = difference.before();
        Optional<Unit> after = difference.after();
        Unit any = after.or(() -> before).orElseThrow();
        builder.flag("enabled", before, after, Unit::enabled);
        builder.flag("mask", before, after, Unit::mask);
        differ.ifPresentOrElse(
                present -> builder.add(
                        present.diff(any.path(), before.flatMap(Unit::contents), after.flatMap(Unit::contents))),
                () -> noteContent(before.flatMap(Unit::contents), after.flatMap(Unit::contents), builder));
        Stream.concat(before.stream(), after.stream())
                .flatMap(unit -> unit.dropins().keySet().stream())
                .distinct()
                .sorted()
                .forEach(name -> {
                    Optional<Content> old = before.map(unit -> unit.dropins().get(name));
                    Optional<Content> now = after.map(unit -> unit.dropins().get(name));
                    if (!old.equals(now)) {
                        builder.details.add("drop-in " + name + " " + PlanItem.Verb.of(old, now));
                    }
                    differ.ifPresent(present -> builder.add(present.diff(any.dropinPath(name), old, now)));
                });
        return builder.item("unit", PlanItem.Verb.of(before, after));
    }

    private PlanItem account(Difference.OfAccount account, PlanItemBuilder builder) {
        builder.list(
                "key ",
                account.before().map(Account::sshKeys).orElse(List.of()),
                account.after().map(Account::sshKeys).orElse(List.of()),
                key -> fingerprint(visibility.show(key)));
        Optional<Content> before = account.before().flatMap(Account::passwordHash);
        Optional<Content> after = account.after().flatMap(Account::passwordHash);
        if (!before.equals(after)) {
            builder.details.add("password hash " + PlanItem.Verb.of(before, after)
                    + after.flatMap(visibility::reveal).map(hash -> ": " + hash).orElse(""));
        }
        return builder.item("user", PlanItem.Verb.of(account.before(), account.after()));
    }

    private PlanItem os(Optional<OsImage> before, Optional<OsImage> after, PlanItemBuilder builder) {
        UnaryOperator<String> image = url -> url.isEmpty() ? "the cluster's own" : visibility.show(url);
        boolean ofStream = Stream.concat(before.stream(), after.stream())
                .anyMatch(os -> os.stream().isPresent());
        Function<OsImage, String> booted = os -> os.stream().orElseGet(() -> image.apply(os.url()));
        builder.field(ofStream ? "osImageStream" : "osImageURL", before.map(booted), after.map(booted));
        builder.field(
                "extensions image",
                before.map(OsImage::extensionsUrl).map(image),
                after.map(OsImage::extensionsUrl).map(image));
        builder.field("kernelType", before.map(OsImage::kernelType), after.map(OsImage::kernelType));
        builder.flag("fips", before, after, os -> Optional.of(os.fips()));
        return builder.item("os", PlanItem.Verb.CHANGED);
    }

    /** The key with its base64 replaced by the fingerprint that {@code ssh-keygen -l} prints. */
    private static String fingerprint(String key) {
        return Pattern.compile("\\bAAAA[A-Za-z0-9+/]{20,}+={0,2}")
                .matcher(key.strip())
                .replaceAll(match -> {
                    try {
                        byte[] digest = HexFormat.of()
                                .parseHex(Content.of(Base64.getDecoder().decode(match.group()))
                                        .sha256());
                        return "SHA256:" + Base64.getEncoder().withoutPadding().encodeToString(digest);
                    } catch (IllegalArgumentException notBase64) {
                        return match.group();
                    }
                });
    }

    private static String kind(PathEntry entry) {
        return entry instanceof PathEntry.File ? "file" : entry instanceof PathEntry.Link ? "link" : "directory";
    }

    private Optional<String> target(PathEntry entry) {
        return entry instanceof PathEntry.Link link
                ? Optional.of(visibility.show(link.target()) + (link.hard() ? " (hard)" : ""))
                : Optional.empty();
    }

    private static String owner(PathEntry entry) {
        return Stream.of(entry.owner().user(), entry.owner().group())
                .map(id -> id.equals(Owner.ROOT.user()) ? "root" : id)
                .collect(Collectors.joining(":"));
    }

    private static String kept(PathEntry entry) {
        return entry.kept().isEmpty()
                ? "nothing"
                : entry.kept().stream()
                        .map(kept -> kept.name().toLowerCase(Locale.ROOT))
                        .collect(Collectors.joining(", ", "the host's ", ""));
    }

    private static Optional<String> mode(PathEntry entry) {
        if (entry.kept().contains(Kept.MODE)) {
            return Optional.empty();
        }
        if (entry instanceof PathEntry.File file) {
            return Optional.of(symbolic(file.mode()));
        }
        return entry instanceof PathEntry.Directory directory
                ? Optional.of(symbolic(directory.mode()))
                : Optional.empty();
    }

    /** As {@code ls -l} writes it. */
    private static String symbolic(int mode) {
        StringBuilder text = new StringBuilder();
        for (int who = 0; who < 3; who++) {
            int bits = mode >> (6 - 3 * who);
            boolean special = (mode & (04000 >> who)) != 0;
            String execute = special ? (who == 2 ? "Tt" : "Ss") : "-x";
            text.append((bits & 4) != 0 ? 'r' : '-')
                    .append((bits & 2) != 0 ? 'w' : '-')
                    .append(execute.charAt(bits & 1));
        }
        return text.toString();
    }

    private static Optional<Content> content(PathEntry entry) {
        return entry instanceof PathEntry.File file ? Optional.of(file.content()) : Optional.empty();
    }

    private static void noteContent(Optional<Content> before, Optional<Content> after, PlanItemBuilder builder) {
        Optional<SecretReference> secret = after.flatMap(Content::secret).map(SecretVersion::reference);
        if (secret.isPresent() && !secret.equals(before.flatMap(Content::secret).map(SecretVersion::reference))) {
            builder.details.add("content from " + secret.get().url());
        } else if (before.isPresent() && after.isPresent() && !before.equals(after)) {
            builder.details.add("new content");
        }
    }
}
