package haizea.config.options;

import static haizea.slottable.Interval.NEVER;

import haizea.config.ini.Option;
import haizea.config.ini.Section;
import haizea.config.ini.Type;
import haizea.core.policy.Limits;
import haizea.formats.text.Times;
import haizea.formats.text.Values;
import haizea.formats.text.WallClockTimes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/** The options of {@code [limits]}, which {@code [limits user NAME]} and {@code [limits group NAME]} have too. */
public final class LimitOptions {
    static final Section SECTION = new Section("limits");
    static final Pattern SUBSECTION = Pattern.compile("limits[\\s:]+(user|group)[\\s:]+(\\S+)");

    private static final String UNLIMITED = "unlimited";
    private static final Type<Long> COUNT =
            orUnlimited("whole number", text -> Values.whole(text, 0, 1_000_000_000_000L));
    private static final Type<Long> TIME = orUnlimited(
            "such as 14d", text -> text.matches("\\d+") ? Times.secondsOrSpan(text) : WallClockTimes.duration(text));

    static final Option<Long> VMS = SECTION.declare("max-vms", COUNT, UNLIMITED, "VMs at once.");
    static final Option<Long> VM_HOURS =
            SECTION.declare("max-vm-hours", COUNT, UNLIMITED, "VMs times hours, over all unfinished leases.");
    static final Option<Long> DURATION = SECTION.declare("max-duration", TIME, UNLIMITED, "Of one lease.");
    static final Option<Long> ADVANCE =
            SECTION.declare("max-advance", TIME, UNLIMITED, "How far ahead a lease may start.");
    static final Option<Boolean> MAY_PREEMPT = SECTION.declare(
            "may-preempt", Type.BOOLEAN, "yes", "Whether leases may preempt others, where the policy allows it.");
    static final Option<String> MEMBERS =
            SECTION.declare("members", Type.TEXT, null, "In a group's section: its users.");

    private LimitOptions() {}

    private static Type<Long> orUnlimited(String description, Function<String, Long> parser) {
        return new Type<>(
                description + ", or unlimited",
                text -> text.equalsIgnoreCase(UNLIMITED) ? Long.valueOf(NEVER) : parser.apply(text));
    }

    /** Names are compared in lower case, as the file's sections are. */
    public static Limits limits(Configuration config) {
        if (config.isGiven(MEMBERS)) {
            throw config.problem(MEMBERS, "members belongs in a section such as [limits group lab]");
        }
        if (config.subsections().isEmpty() && SECTION.options().stream().noneMatch(config::isGiven)) {
            return Limits.NONE;
        }
        Map<String, List<String>> groupsOf = new HashMap<>();
        for (String section : config.subsections()) {
            if (section.startsWith("group ")) {
                for (String member :
                        config.get(MEMBERS.in(section)).toLowerCase(Locale.ROOT).split("[\\s,]+", 0)) {
                    groupsOf.computeIfAbsent(member, user -> new ArrayList<>()).add(section);
                }
            } else if (config.isGiven(MEMBERS.in(section))) {
                throw config.problem(MEMBERS.in(section), "only a group has members");
            }
        }
        Map<String, Limits.Allowance> known = new HashMap<>();
        return user -> known.computeIfAbsent(
                user, name -> allowance(config, name, groupsOf.getOrDefault(name.toLowerCase(Locale.ROOT), List.of())));
    }

    private static Limits.Allowance allowance(Configuration config, String user, List<String> groups) {
        String own = "user " + user.toLowerCase(Locale.ROOT);
        List<Limits.Account> accounts = new ArrayList<>(List.of(account(
                user.isEmpty() ? "each user" : "user " + user,
                config.find(VMS.in(own)).orElse(config.get(VMS)),
                config.find(VM_HOURS.in(own)).orElse(config.get(VM_HOURS)))));
        groups.stream()
                .distinct()
                .forEach(group -> accounts.add(account(
                        group,
                        config.find(VMS.in(group)).orElse(NEVER),
                        config.find(VM_HOURS.in(group)).orElse(NEVER))));
        accounts.removeIf(account -> account.vms() == NEVER && account.vmSeconds() == NEVER);
        return new Limits.Allowance(
                setting(config, DURATION, own, groups),
                setting(config, ADVANCE, own, groups),
                setting(config, MAY_PREEMPT, own, groups),
                accounts);
    }

    private static Limits.Account account(String name, long vms, long vmHours) {
        return new Limits.Account(name, vms, vmHours == NEVER ? NEVER : 3600 * vmHours);
    }

    /** The user's own, or else the most generous of their groups', or else everyone's. */
    private static <T extends Comparable<T>> T setting(
            Configuration config, Option<T> option, String own, List<String> groups) {
        return config.find(option.in(own))
                .or(() -> groups.stream()
                        .flatMap(group -> config.find(option.in(group)).stream())
                        .max(Comparator.naturalOrder()))
                .orElse(config.get(option));
    }
}
