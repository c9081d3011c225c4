package haizea.config.options;

import static haizea.slottable.Interval.NEVER;

import haizea.config.ini.Option;
import haizea.config.ini.Section;
import haizea.config.ini.Type;
import haizea.core.lease.Capacity;
import haizea.core.lease.Site;
import haizea.core.policy.Limits;
import haizea.formats.text.Times;
import haizea.formats.text.Values;
import haizea.formats.text.WallClockTimes;
import haizea.formats.text.Words;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The options of {@code [limits]}, which {@code [limits user NAME]} and {@code [limits group NAME]} have too. */
public final class LimitOptions {
    static final Section SECTION = new Section("limits");
    static final Pattern SUBSECTION = Pattern.compile("limits[\\s:]+(user|group)[\\s:]+(\\S+)");

    private static final String UNLIMITED = "unlimited";

    private static final Type<Long> COUNT =
            orUnlimited("whole number", NEVER, text -> Values.whole(text, 0, Capacity.MAX_AMOUNT));
    private static final Type<Long> TIME = orUnlimited(
            "such as 14d",
            NEVER,
            text -> text.matches("\\d+") ? Times.secondsOrSpan(text) : WallClockTimes.duration(text));
    private static final Type<Amounts> AMOUNTS =
            orUnlimited("such as CPU:1600 GPU:2", new Amounts(Map.of()), Amounts::parse);
    private static final Type<Double> SHARE = orUnlimited("such as 50%", 1.0, LimitOptions::share);

    static final Option<Long> VMS = SECTION.declare("max-vms", COUNT, UNLIMITED, "VMs at once.");
    static final Option<Amounts> RESOURCES = SECTION.declare(
            "max-resources",
            AMOUNTS,
            UNLIMITED,
            "Of each named resource at once. CPU is in percent of a core, and Memory and Disk in MB.");
    static final Option<Double> SITE_SHARE =
            SECTION.declare("max-site-share", SHARE, UNLIMITED, "Of each of the site's resources at once, rounded up.");
    static final Option<Long> VM_HOURS =
            SECTION.declare("max-vm-hours", COUNT, UNLIMITED, "VMs times hours, over all unfinished leases.");
    static final Option<Amounts> RESOURCE_HOURS = SECTION.declare(
            "max-resource-hours", AMOUNTS, UNLIMITED, "Each named resource times hours, over all unfinished leases.");
    static final Option<Long> DURATION = SECTION.declare("max-duration", TIME, UNLIMITED, "Of one lease.");
    static final Option<Long> ADVANCE =
            SECTION.declare("max-advance", TIME, UNLIMITED, "How far ahead a lease may start.");
    static final Option<Boolean> MAY_PREEMPT = SECTION.declare(
            "may-preempt", Type.BOOLEAN, "yes", "Whether leases may preempt others, where the policy allows it.");
    static final Option<Double> WEIGHT = SECTION.declare(
            "fair-share-weight",
            Type.decimal(0.001, 1_000_000),
            "1",
            "Under `fair-share`, a user's use is divided by this.");
    static final Option<String> MEMBERS =
            SECTION.declare("members", Type.TEXT, null, "In a group's section: its users.");
    static final Option<Boolean> RAISES_MEMBERS = SECTION.declare(
            "raise-member-limits",
            Type.BOOLEAN,
            null,
            "In a group's section: whether one member may use all of the group's totals, as by default.");

    /** Limits by resource. With no names at all, it lifts the limit of every resource. */
    record Amounts(Map<String, Long> named) {
        static Amounts parse(String text) {
            Map<String, Long> named =
                    Values.amounts(text.replaceAll("(?i):\\s*" + UNLIMITED + "\\b", ":" + Capacity.MAX_AMOUNT));
            if (named.isEmpty()) {
                throw new IllegalArgumentException("expected such as CPU:1600 Memory:65536, or unlimited");
            }
            named.replaceAll((resource, most) -> most == Capacity.MAX_AMOUNT ? NEVER : most);
            return new Amounts(named);
        }

        Optional<Long> of(String resource) {
            return named.isEmpty() ? Optional.of(NEVER) : Optional.ofNullable(named.get(resource));
        }
    }

    private LimitOptions() {}

    private static <T> Type<T> orUnlimited(String description, T unlimited, Function<String, T> parser) {
        return new Type<>(
                description + ", or unlimited",
                text -> text.equalsIgnoreCase(UNLIMITED) ? unlimited : parser.apply(text));
    }

    private static double share(String text) {
        try {
            return text.endsWith("%")
                    ? BigDecimal.valueOf(Values.decimal(text.substring(0, text.length() - 1), 0, 100))
                            .movePointLeft(2)
                            .doubleValue()
                    : Values.decimal(text, 0, 1);
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException("expected a share such as 50% or 0.5, up to 100%", e);
        }
    }

    public static Limits limits(Configuration config) {
        Map<String, List<String>> groupsOf = new HashMap<>();
        refuseOutsideAGroup(config, MEMBERS);
        refuseOutsideAGroup(config, RAISES_MEMBERS);
        if (config.subsections().isEmpty() && SECTION.options().stream().noneMatch(config::isGiven)) {
            return Limits.NONE;
        }
        for (String section : config.subsections()) {
            if (section.startsWith("group ")) {
                Stream.of(Limits.keyOf(config.get(MEMBERS.in(section))).split("[\\s,]+", 0))
                        .distinct()
                        .forEach(member -> groupsOf.computeIfAbsent(member, user -> new ArrayList<>())
                                .add(section));
            } else {
                refuseOutsideAGroup(config, MEMBERS.in(section));
                refuseOutsideAGroup(config, RAISES_MEMBERS.in(section));
            }
        }
        Map<String, Limits.Allowance> known = new HashMap<>();
        return user -> known.computeIfAbsent(
                Limits.keyOf(user),
                name -> new UserLimits(config, name, groupsOf.getOrDefault(name, List.of())).allowance());
    }

    /** A misspelt resource would be no limit at all. GPU is let pass, since the samples limit it on any site. */
    public static void warnOfUnknownResources(Configuration config, Site site, Consumer<String> warnings) {
        Stream.of(RESOURCES, RESOURCE_HOURS)
                .flatMap(option -> Stream.concat(
                        Stream.of(option), config.subsections().stream().map(option::in)))
                .filter(config::isGiven)
                .forEach(option -> config.get(option).named().keySet().stream()
                        .filter(name -> !name.equalsIgnoreCase("GPU")
                                && !Site.isAmpleUnlessStated(name)
                                && site.resources().stream().noneMatch(name::equalsIgnoreCase))
                        .forEach(name -> warnings.accept(String.valueOf(config.problem(
                                        option,
                                        option.name() + " limits " + Words.quote(name)
                                                + ", which no host has; the hosts have "
                                                + String.join(", ", site.resources()))
                                .getMessage()))));
    }

    private static void refuseOutsideAGroup(Configuration config, Option<?> option) {
        if (config.isGiven(option)) {
            throw config.problem(option, option.name() + " belongs in a section such as [limits group lab]");
        }
    }
}
