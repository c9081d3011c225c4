package haizea.tools.workload;

import haizea.core.lease.Capacity;
import haizea.core.lease.DiskImage;
import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Price;
import haizea.formats.text.Times;
import haizea.formats.text.Values;
import haizea.formats.text.Words;
import haizea.formats.trace.AnnotationsWriter.Annotation;
import haizea.formats.trace.SwfExcerpt;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Draws what both generators give a lease: a start, a deadline, an image, and the rate that its user would pay. */
final class Terms {
    private static final String ABSOLUTE = "absolute";
    private static final String MULTIPLE = "multiple-of-duration";
    private static final String SLOWDOWN = "original-slowdown";
    private static final double MOST = (double) Times.MAX_SECONDS;

    /** A section whose type says what its draws mean. */
    private record Typed(Recipe.Section section, String type, Distribution draws) {
        static Typed of(Recipe.Section section, String... types) {
            String type = section.choice("type", types);
            return new Typed(
                    section,
                    type,
                    type.equals(ABSOLUTE) ? Distribution.ofSeconds(section) : Distribution.ofNumbers(section));
        }

        LeaseRequest needs(@Nullable LeaseRequest lease) {
            if (lease == null) {
                throw section.problem(
                        "type", "[" + section.name() + "] needs each lease's duration; give the trace with --in");
            }
            return lease;
        }

        long seconds(double exact) {
            if (exact > MOST) {
                throw section.problem(
                        "max",
                        "[" + section.name() + "] gave a time past the limit of "
                                + Times.formatSpan(Times.MAX_SECONDS));
            }
            return Math.round(exact);
        }
    }

    private final @Nullable Typed delay;
    private final @Nullable Typed stretch;
    private final List<DiskImage> images;
    private final @Nullable Distribution software;
    private final @Nullable Distribution rate;
    private final Map<String, String> userRates = new HashMap<>();
    private long withoutSlowdown;

    Terms(Recipe recipe) {
        delay = recipe.find("start-delay")
                .map(section -> Typed.of(section, ABSOLUTE, MULTIPLE))
                .orElse(null);
        stretch = recipe.find("deadline-stretch")
                .map(section -> Typed.of(section, ABSOLUTE, MULTIPLE, SLOWDOWN))
                .orElse(null);
        images = recipe.find("software")
                .map(section -> Distribution.values(section, Terms::image))
                .orElse(List.of());
        software = recipe.find("software")
                .map(section -> Distribution.ofPositions(section, images.size()))
                .orElse(null);
        rate = recipe.find("user-rate").map(Distribution::ofNumbers).orElse(null);
    }

    private static DiskImage image(String text) {
        int bar = text.indexOf('|');
        if (bar <= 0) {
            throw new IllegalArgumentException("expected images with their MB, as in debian.img|2048 rocky.img|4096");
        }
        return new DiskImage(text.substring(0, bar), Values.whole(text.substring(bar + 1), 0, Capacity.MAX_AMOUNT));
    }

    boolean isEmpty() {
        return distributions().findAny().isEmpty();
    }

    /** Without a lease, only what needs none can be drawn. */
    Annotation draw(@Nullable LeaseRequest lease) {
        Map<String, String> extras = new LinkedHashMap<>();
        OptionalLong start = OptionalLong.empty();
        if (delay != null) {
            double drawn = delay.draws.next(0, Double.MAX_VALUE);
            start = OptionalLong.of(delay.seconds(
                    delay.type.equals(ABSOLUTE)
                            ? drawn
                            : drawn * (double) delay.needs(lease).timing().duration()));
            extras.put("simul_start_delta", text(drawn));
        }
        OptionalLong deadline = OptionalLong.empty();
        if (stretch != null) {
            LeaseRequest known = stretch.needs(lease);
            double duration = (double) known.timing().duration();
            double tau = tau(stretch, known);
            long earliest = start.orElse(
                    Math.max(0, known.timing().start() - known.timing().submit()));
            deadline = OptionalLong.of(stretch.seconds((double) earliest + (1 + tau) * duration));
            extras.put("simul_deadline_tau", text(tau));
        }
        if (rate != null) {
            extras.put(Price.USER_RATE, rateOf(rate, lease == null ? "" : lease.user()));
        }
        return new Annotation(
                start, deadline, software == null ? null : images.get((int) software.next(0, images.size())), extras);
    }

    /** The time that the lease may spend waiting, as a multiple of its duration. */
    private double tau(Typed slack, LeaseRequest lease) {
        if (!slack.type.equals(SLOWDOWN)) {
            double drawn = slack.draws.next(0, Double.MAX_VALUE);
            return slack.type.equals(ABSOLUTE) ? drawn / (double) lease.timing().duration() : drawn;
        }
        if (!lease.extras().containsKey(SwfExcerpt.WAIT_TIME)) {
            throw slack.section.problem(
                    "type",
                    SLOWDOWN + " needs a trace from an SWF log, and lease " + lease.id() + " has no "
                            + SwfExcerpt.WAIT_TIME);
        }
        OptionalDouble slowdown = Traces.loggedSlowdown(lease);
        withoutSlowdown += slowdown.isEmpty() ? 1 : 0;
        return (slowdown.orElse(1) - 1) * slack.draws.nextShare();
    }

    private String rateOf(Distribution rates, String user) {
        return user.isEmpty()
                ? text(rates.next(0, 1e12))
                : userRates.computeIfAbsent(user, key -> text(rates.next(0, 1e12)));
    }

    private static String text(double number) {
        return Values.plain(Math.rint(number * 1e6) / 1e6);
    }

    private Stream<Distribution> distributions() {
        return Stream.of(delay == null ? null : delay.draws, stretch == null ? null : stretch.draws, software, rate)
                .filter(Objects::nonNull);
    }

    Stream<String> notes() {
        return Stream.concat(
                distributions().flatMap(Distribution::notes),
                withoutSlowdown == 0
                        ? Stream.of()
                        : Stream.of(
                                Words.count(withoutSlowdown, "lease") + " had no logged wait, and so got no slack"));
    }
}
