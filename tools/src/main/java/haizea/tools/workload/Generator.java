package haizea.tools.workload;

import haizea.core.lease.Capacity;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.lease.Timing;
import haizea.formats.text.Times;
import haizea.formats.text.Values;
import haizea.formats.trace.AnnotationsWriter.Annotation;
import haizea.formats.trace.TraceEntry;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Draws a workload from a recipe, one lease at a time. */
final class Generator {
    static final int MAX_LEASES = 10_000_000;

    private static final double MOST_SECONDS = (double) Times.MAX_SECONDS;

    private final Recipe.Section arrivals;
    private final Capacity each;
    private final Distribution vms;
    private final Distribution durations;
    private final Terms terms;
    private final Optional<Boolean> preemptible;
    private final List<String> notes = new ArrayList<>();
    private final int count;

    /** The gap between two arrivals is the sum of these two. */
    private final double evenGap;

    private final Optional<Distribution> gaps;

    Generator(Recipe recipe, @Nullable Site site) {
        arrivals = recipe.section("numleases");
        boolean byShare = arrivals.choice("type", "interval", "utilization").equals("utilization");
        each = recipe.section("nodes").get("resources", text -> new Capacity(Values.amounts(text)));
        vms = Distribution.ofNumbers(recipe.section("nodes"));
        durations = Distribution.ofSeconds(recipe.section("duration"));
        terms = new Terms(recipe);
        preemptible = recipe.section(Recipe.GENERAL).find("preemptible", Values::yesOrNo);
        gaps = byShare && !arrivals.has("distribution")
                ? Optional.empty()
                : Optional.of(Distribution.ofSeconds(arrivals));
        if (byShare) {
            long span = arrivals.get("last-request", Generator::span);
            count = countForShare(site, span);
            evenGap = (double) span / count;
        } else {
            count = arrivals.get("numleases", text -> (int) Values.whole(text, 1, MAX_LEASES));
            evenGap = 0;
        }
    }

    private static long span(String text) {
        return WorkloadFlags.positiveSpan(text.matches("\\d+") ? text + "s" : text);
    }

    /** The number of leases whose CPU time comes nearest to the share. It draws them, and then starts over. */
    private int countForShare(@Nullable Site site, long span) {
        double percent =
                arrivals.get("utilization", text -> Values.decimal(text.replaceFirst("%$", ""), 0.001, 100_000));
        if (site == null) {
            throw arrivals.problem("type", "utilization needs a site in [general]");
        }
        if (site.hosts().totalCpu() == 0 || each.amount(Capacity.CPU) == 0) {
            throw arrivals.problem("type", "utilization needs CPU both in [general] site and in [nodes] resources");
        }
        double capacity = (double) site.hosts().totalCpu() * (double) span;
        double target = capacity * percent / 100;
        double sum = 0;
        int leases = 0;
        for (double next = nextCpuSeconds(); leases == 0 || sum + next / 2 < target; next = nextCpuSeconds()) {
            sum += next;
            if (++leases > MAX_LEASES) {
                throw arrivals.problem(
                        "utilization", "that would take more than the limit of " + MAX_LEASES + " leases");
            }
        }
        vms.restart();
        durations.restart();
        notes.add("in all they ask for " + Description.percent(sum / capacity) + " of what the site has in "
                + Times.formatSpan(span));
        return leases;
    }

    private double nextCpuSeconds() {
        return (double) nextVms() * (double) each.amount(Capacity.CPU) * (double) nextDuration();
    }

    private int nextVms() {
        return (int) vms.next(1, Nodes.MAX_COUNT);
    }

    private long nextDuration() {
        return (long) durations.next(1, MOST_SECONDS);
    }

    /** Hands the leases over, and returns notes for the user. */
    List<String> generate(Consumer<TraceEntry> leases) {
        double time = 0;
        for (int id = 1; id <= count; id++) {
            // Only a jitter may be negative.
            time = Math.max(
                    0,
                    time
                            + evenGap
                            + gaps.map(gap -> gap.next(evenGap > 0 ? -MOST_SECONDS : 0, MOST_SECONDS))
                                    .orElse(0.0));
            LeaseRequest request = lease(id, Math.round(time));
            Timing timing = request.timing();
            if ((timing.type() == LeaseType.DEADLINE ? timing.deadline() : timing.start()) > Times.MAX_SECONDS) {
                throw arrivals.problem(
                        "type", "lease " + id + " has a time past the limit of " + Times.formatSpan(Times.MAX_SECONDS));
            }
            leases.accept(new TraceEntry(request, timing.duration(), 0));
        }
        Stream.concat(gaps.stream(), Stream.of(vms, durations))
                .flatMap(Distribution::notes)
                .forEach(notes::add);
        terms.notes().forEach(notes::add);
        return notes;
    }

    private LeaseRequest lease(int id, long arrival) {
        Nodes nodes = Nodes.of(nextVms(), each);
        long duration = nextDuration();
        Timing timing = Timing.bestEffort(arrival, duration);
        Annotation drawn = terms.draw(LeaseRequest.of(id, timing, nodes, true));
        long start = arrival + drawn.start().orElse(0);
        if (drawn.deadline().isPresent()) {
            timing = Timing.byDeadline(
                    arrival, start, duration, arrival + drawn.deadline().getAsLong());
        } else if (drawn.start().isPresent()) {
            timing = Timing.reservation(arrival, start, duration);
        }
        return LeaseRequest.of(id, timing, nodes, preemptible.orElse(timing.type() != LeaseType.ADVANCE_RESERVATION))
                .with(drawn.image(), drawn.extras());
    }
}
