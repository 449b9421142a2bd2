package dev.drover.reconciler.forge.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.drover.model.kind.CommitReport.State;
import dev.drover.reconciler.source.access.AccessException;
import dev.drover.reconciler.source.access.AccessException.Reason;
import dev.drover.reconciler.source.git.Mirror;
import dev.drover.reconciler.source.git.Remote;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import org.eclipse.jgit.lib.CommitBuilder;
import org.eclipse.jgit.lib.ObjectId;
import org.eclipse.jgit.lib.ObjectInserter;
import org.eclipse.jgit.lib.ObjectReader;
import org.eclipse.jgit.lib.PersonIdent;
import org.eclipse.jgit.notes.NoteMap;
import org.eclipse.jgit.revwalk.RevCommit;

/**
 * Statuses as Git notes: one {@code CONTEXT STATE DESCRIPTION} line for each context. Several clusters can share the
 * ref, since each changes only its own lines, and starts again when another has pushed first.
 *
 * <p>The format's version is a trailer on the commits of the notes ref, so that the notes hold nothing but statuses.
 */
final class NotesForge implements Forge {
    private static final String REF = "refs/notes/drover";
    private static final String FORMAT_TRAILER = "Drover-Notes-Format";
    private static final String FORMAT = "1";
    private static final int MAX_NOTE_BYTES = 1 << 20;
    private static final int ATTEMPTS = 10;

    private final Mirror mirror;
    private final Remote remote;
    private final Clock clock;

    NotesForge(Mirror mirror, Remote remote, Clock clock) {
        this.mirror = mirror;
        this.remote = remote;
        this.clock = clock;
    }

    @Override
    public synchronized Map<String, CommitStatus> statuses(String commit) throws AccessException {
        return read(mirror.fetch(remote, REF), List.of(commit)).getOrDefault(commit, Map.of());
    }

    /** A note has no time of its own, so the ref's history tells what it said earlier. */
    @Override
    public synchronized Optional<String> firstGreen(String context, List<String> commits, Optional<Instant> by)
            throws AccessException {
        Optional<ObjectId> tip = mirror.fetch(remote, REF);
        List<String> green = greenAmong(commits, context, tip);
        return (by.isPresent() && !green.isEmpty()
                        ? greenAmong(green, context, asOf(tip.orElseThrow(), by.get()))
                        : green)
                .stream().findFirst();
    }

    private List<String> greenAmong(List<String> commits, String context, Optional<ObjectId> notes)
            throws AccessException {
        return read(notes, commits).entrySet().stream()
                .filter(note -> note.getValue().values().stream()
                        .anyMatch(status -> status.context().equals(context) && status.state() == State.SUCCESS))
                .map(Map.Entry::getKey)
                .toList();
    }

    private Optional<ObjectId> asOf(ObjectId tip, Instant time) throws AccessException {
        try {
            RevCommit notes = mirror.commit(tip);
            while (notes.getCommitTime() > time.getEpochSecond()) {
                if (notes.getParentCount() == 0) {
                    return Optional.empty();
                }
                notes = mirror.commit(notes.getParent(0));
            }
            return Optional.of(notes);
        } catch (IOException e) {
            throw AccessException.local("read " + REF, e);
        }
    }

    @Override
    public synchronized void post(String commit, List<CommitStatus> statuses) throws AccessException {
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Optional<ObjectId> tip = mirror.fetch(remote, REF);
            if (push(tip.orElse(ObjectId.zeroId()), write(tip, commit, statuses))) {
                return;
            }
        }
        throw new AccessException(Reason.THROTTLED, "others keep pushing to " + REF + " first");
    }

    @Override
    public Duration updateInterval() {
        return Duration.ofSeconds(1);
    }

    @Override
    public Optional<PullRequests> pullRequests() {
        return Optional.empty();
    }

    /** The fetch has just worked, so a refusal most likely means a key or token that may only read. */
    private boolean push(ObjectId expected, ObjectId notes) throws AccessException {
        try {
            return mirror.push(remote, REF, expected, notes);
        } catch (AccessException e) {
            throw new AccessException(
                    e.reason(), "cannot push " + REF + ", which needs write access: " + e.getMessage());
        }
    }

    private Map<String, Map<String, CommitStatus>> read(Optional<ObjectId> tip, List<String> commits)
            throws AccessException {
        try (ObjectReader reader = mirror.repository().newObjectReader()) {
            NoteMap notes = notesAt(tip, reader);
            Map<String, Map<String, CommitStatus>> found = new LinkedHashMap<>();
            for (String commit : commits) {
                found.put(
                        commit,
                        lines(notes, commit).stream()
                                .flatMap(line -> parse(line).stream())
                                .collect(Collectors.toMap(
                                        CommitStatus::context, status -> status, (earlier, later) -> later)));
            }
            return found;
        } catch (IOException e) {
            throw AccessException.local("read " + REF, e);
        }
    }

    private ObjectId write(Optional<ObjectId> tip, String commit, List<CommitStatus> statuses) throws AccessException {
        try (ObjectInserter inserter = mirror.repository().newObjectInserter();
                ObjectReader reader = inserter.newReader()) {
            NoteMap notes = notesAt(tip, reader);
            List<String> lines = new ArrayList<>(lines(notes, commit));
            for (CommitStatus status : statuses) {
                lines.removeIf(line -> line.startsWith(status.context() + " "));
                lines.add((status.context() + " " + status.stateName() + " " + status.description()).strip());
            }
            Collections.sort(lines);
            notes.set(ObjectId.fromString(commit), String.join("\n", lines) + "\n", inserter);

            PersonIdent drover = new PersonIdent("Drover", "drover@localhost", clock.instant(), ZoneOffset.UTC);
            CommitBuilder next = new CommitBuilder();
            next.setTreeId(notes.writeTree(inserter));
            tip.ifPresent(next::setParentId);
            next.setAuthor(drover);
            next.setCommitter(drover);
            next.setMessage("Report on " + commit + "\n\n" + FORMAT_TRAILER + ": " + FORMAT + "\n");
            ObjectId id = inserter.insert(next);
            inserter.flush();
            return id;
        } catch (IOException e) {
            throw AccessException.local("write " + REF, e);
        }
    }

    private NoteMap notesAt(Optional<ObjectId> tip, ObjectReader reader) throws IOException, AccessException {
        if (tip.isEmpty()) {
            return NoteMap.newEmptyMap();
        }
        RevCommit commit = mirror.commit(tip.get());
        if (!commit.getFooterLines(FORMAT_TRAILER).stream().allMatch(FORMAT::equals)) {
            throw new AccessException(Reason.REFUSED, REF + " is in the format of a newer Drover; upgrade this one");
        }
        return NoteMap.read(reader, commit);
    }

    private static List<String> lines(NoteMap notes, String commit) throws IOException {
        byte[] note = notes.getCachedBytes(ObjectId.fromString(commit), MAX_NOTE_BYTES);
        return note == null
                ? List.of()
                : new String(note, UTF_8)
                        .lines()
                        .filter(line -> !line.isBlank())
                        .toList();
    }

    private static Optional<CommitStatus> parse(String line) {
        String[] words = line.split(" ", 3);
        return words.length < 2
                ? Optional.empty()
                : Optional.of(CommitStatus.found(
                        words[0], CommitStatus.stateOf(words[1]), words.length > 2 ? words[2] : "", null));
    }
}
