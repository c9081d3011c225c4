package haizea.formats.trace;

import static haizea.slottable.Interval.NEVER;

import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Timing;
import haizea.formats.text.InputException;
import haizea.formats.text.Place;
import haizea.formats.text.Times;
import haizea.formats.text.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Reads part of an SWF log, and keeps as extras what each record says about the job's original run. */
public final class SwfExcerpt {
    public static final String WAIT_TIME = "SWF_waittime";
    public static final String RUN_TIME = "SWF_runtime";

    private static final int WAIT_FIELD = 3;
    private static final int CPU_TIME_FIELD = 6;
    private static final int GROUP_FIELD = 13;
    private static final int PROGRAM_FIELD = 14;
    private static final int QUEUE_FIELD = 15;

    /**
     * The jobs that arrive from one time to another, both included.
     *
     * @param queues empty for all
     */
    public record Selection(long from, long to, Set<Long> queues) {
        public static final Selection ALL = new Selection(0, NEVER, Set.of());
    }

    private final Selection selection;
    private long firstArrival = NEVER;
    private long lastArrival;
    private int outside;
    private int inOtherQueues;
    private int selected;

    private SwfExcerpt(Selection selection) {
        this.selection = selection;
    }

    /** Hands the leases over with their arrivals counted from the selection's start, and returns notes for the user. */
    public static List<String> scan(Path file, Selection selection, Consumer<TraceEntry> leases) {
        SwfExcerpt excerpt = new SwfExcerpt(selection);
        UsedIds ids = new UsedIds();
        List<String> notes = new ArrayList<>(SwfReader.scan(file, excerpt::selects, (entry, job) -> {
            ids.add(entry);
            leases.accept(excerpt.converted(entry, job));
        }));
        ids.refuseRepeats(file);
        if (excerpt.selected == 0 && excerpt.firstArrival != NEVER) {
            throw new InputException(new Place(file, 0), excerpt.whyNone());
        }
        if (selection.from > 0 || selection.to != NEVER) {
            notes.add(Words.count(excerpt.outside, "record") + " outside the interval");
        }
        if (!selection.queues.isEmpty()) {
            notes.add(Words.count(excerpt.inOtherQueues, "record") + " in other queues");
        }
        return notes;
    }

    private String whyNone() {
        return inOtherQueues > 0
                ? "none of its jobs" + (outside > 0 ? " in that interval" : "") + " is in those queues"
                : "no job arrives in that interval; they arrive from " + Times.formatSpan(firstArrival) + " to "
                        + Times.formatSpan(lastArrival);
    }

    private boolean selects(SwfScanner job) {
        long arrival = job.field(SwfReader.SUBMIT);
        if (arrival < 0) {
            // The reader skips and counts it.
            return true;
        }
        firstArrival = Math.min(firstArrival, arrival);
        lastArrival = Math.max(lastArrival, arrival);
        if (arrival < selection.from || arrival > selection.to) {
            outside++;
            return false;
        }
        if (!selection.queues.isEmpty() && !selection.queues.contains(job.field(QUEUE_FIELD))) {
            inOtherQueues++;
            return false;
        }
        selected++;
        return true;
    }

    private TraceEntry converted(TraceEntry entry, SwfScanner job) {
        Map<String, String> extras = new LinkedHashMap<>();
        extras.put(WAIT_TIME, Long.toString(job.field(WAIT_FIELD)));
        extras.put(RUN_TIME, Long.toString(Math.max(1, job.field(SwfReader.RUN_TIME))));
        extras.put("SWF_avgcputime", Double.toString(Double.parseDouble(job.text(CPU_TIME_FIELD))));
        extras.put("SWF_queue", Long.toString(job.field(QUEUE_FIELD)));
        extras.put("SWF_group", Long.toString(job.field(GROUP_FIELD)));
        extras.put("SWF_execnumber", Long.toString(job.field(PROGRAM_FIELD)));
        LeaseRequest request = entry.request();
        Timing timing = Timing.bestEffort(
                entry.arrival() - selection.from, request.timing().duration());
        return new TraceEntry(
                request.with(timing, request.nodes()).with(request.image(), extras), entry.realSeconds(), entry.line());
    }
}
