package haizea.formats.trace;

import haizea.core.lease.Capacity;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Nodes;
import haizea.formats.io.InputFiles;
import haizea.formats.request.LeaseSpec;
import haizea.formats.text.InputException;
import haizea.formats.text.Place;
import haizea.formats.text.Times;
import haizea.formats.text.Words;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Predicate;

/** Makes a preemptible best-effort lease of each job in a Standard Workload Format log, and accounts for the rest. */
final class SwfReader {
    private static final int JOB = 1;
    static final int SUBMIT = 2;
    static final int RUN_TIME = 4;
    private static final int ALLOCATED_PROCESSORS = 5;
    private static final int REQUESTED_PROCESSORS = 8;
    private static final int REQUESTED_TIME = 9;
    private static final int REQUESTED_KILOBYTES = 10;
    private static final int USER = 12;

    private final SwfScanner job;
    private final Map<Long, Nodes> distinctNodes = new HashMap<>();
    private final Map<Long, String> distinctUsers = new HashMap<>();
    private final BiConsumer<TraceEntry, SwfScanner> leases;
    private int skipped;
    private int clipped;
    private int unestimated;

    private SwfReader(SwfScanner job, BiConsumer<TraceEntry, SwfScanner> leases) {
        this.job = job;
        this.leases = leases;
    }

    /** Hands over the lease of each wanted job, with its record, and returns notes for the user. */
    static List<String> scan(Path file, Predicate<SwfScanner> wanted, BiConsumer<TraceEntry, SwfScanner> leases) {
        try (Reader text = InputFiles.text(file)) {
            SwfReader reader = new SwfReader(new SwfScanner(file, text), leases);
            if (!reader.job.next()) {
                throw new InputException(new Place(file, 0), "the log has no jobs");
            }
            do {
                if (wanted.test(reader.job)) {
                    reader.addJob();
                }
            } while (reader.job.next());
            return reader.notes();
        } catch (IOException e) {
            throw InputException.cannot("read it", file, e);
        }
    }

    private void addJob() {
        int processorsField = job.field(REQUESTED_PROCESSORS) > 0 ? REQUESTED_PROCESSORS : ALLOCATED_PROCESSORS;
        if (job.field(SUBMIT) < 0 || job.field(RUN_TIME) < 0 || job.field(processorsField) <= 0) {
            skipped++;
            return;
        }
        long runTime = bounded(RUN_TIME, "run time", Times.MAX_SECONDS);
        boolean estimated = job.field(REQUESTED_TIME) > 0;
        long duration = estimated ? bounded(REQUESTED_TIME, "requested time", Times.MAX_SECONDS) : Math.max(1, runTime);
        unestimated += estimated ? 0 : 1;
        clipped += runTime > duration ? 1 : 0;
        int id = (int) bounded(JOB, "job number", Integer.MAX_VALUE);
        long arrival = bounded(SUBMIT, "submit time", Times.MAX_SECONDS);
        LeaseRequest request = LeaseSpec.builder()
                .seconds(duration)
                .nodes(nodes((int) bounded(processorsField, "processors", Nodes.MAX_COUNT)))
                .preemptible(true)
                .user(job.field(USER) < 0 ? "" : distinctUsers.computeIfAbsent(job.field(USER), String::valueOf))
                .build()
                .toRequest(id, arrival);
        leases.accept(new TraceEntry(request, runTime, job.line()), job);
    }

    private Nodes nodes(int processors) {
        long megabytes = job.field(REQUESTED_KILOBYTES) > 0
                ? (bounded(REQUESTED_KILOBYTES, "requested memory", Capacity.MAX_AMOUNT) + 1023) / 1024
                : LeaseSpec.DEFAULT_MEGABYTES;
        return distinctNodes.computeIfAbsent(
                megabytes * (Nodes.MAX_COUNT + 1) + processors,
                key -> LeaseSpec.builder().vms(processors).memory(megabytes).buildNodes());
    }

    private long bounded(int field, String meaning, long most) {
        long value = job.field(field);
        if (value < 0 || value > most) {
            throw job.problem("field " + field + " (" + meaning + ") is " + value + ": expected 0 to " + most);
        }
        return value;
    }

    private List<String> notes() {
        return List.of(
                Words.count(skipped, "record") + " skipped for lack of an arrival, a run time or processors",
                Words.count(clipped, "job") + " clipped to the requested time",
                Words.count(unestimated, "job") + " had no estimate, so the scheduler saw the true run time");
    }
}
