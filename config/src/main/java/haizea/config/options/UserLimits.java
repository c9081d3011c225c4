package haizea.config.options;

import static haizea.slottable.Interval.NEVER;

import haizea.config.ini.Option;
import haizea.core.policy.Limits;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import java.util.function.Function;

/** Works out one user's allowance from everyone's section, their groups' and their own. */
final class UserLimits {
    private final Configuration config;
    private final String user;
    private final String own;
    private final List<String> groups;

    /** The names are in lower case, as the file's sections are. */
    UserLimits(Configuration config, String user, List<String> groups) {
        this.config = config;
        this.user = user;
        this.groups = groups;
        own = "user " + user;
    }

    Limits.Allowance allowance() {
        List<Limits.Account> accounts = new ArrayList<>(List.of(ownAccount()));
        groups.forEach(group -> accounts.add(groupAccount(group)));
        accounts.removeIf(Limits.Account::isUnlimited);
        return new Limits.Allowance(
                setting(LimitOptions.DURATION),
                setting(LimitOptions.ADVANCE),
                setting(LimitOptions.MAY_PREEMPT),
                setting(LimitOptions.WEIGHT),
                accounts);
    }

    /** The user's own, or else the most generous of their groups', or else everyone's. */
    private <T extends Comparable<T>> T setting(Option<T> option) {
        return config.find(option.in(own))
                .or(() -> groups.stream()
                        .flatMap(group -> config.find(option.in(group)).stream())
                        .max(Comparator.naturalOrder()))
                .orElse(config.get(option));
    }

    private Limits.Account ownAccount() {
        return new Limits.Account(
                user.isEmpty() ? "each user" : own,
                new Limits.Bounds(total(LimitOptions.VMS), totals(LimitOptions.RESOURCES)),
                total(LimitOptions.SITE_SHARE),
                new Limits.Bounds(total(LimitOptions.VM_HOURS), totals(LimitOptions.RESOURCE_HOURS)));
    }

    private <T extends Comparable<T>> T total(Option<T> option) {
        return total(section -> config.find(option.in(section)), config.get(option));
    }

    /** The user's own, or else the highest of everyone's and their groups'. A lower group has its own account. */
    private <T extends Comparable<T>> T total(Function<String, Optional<T>> inSection, T everyones) {
        return inSection
                .apply(own)
                .orElseGet(() -> groups.stream()
                        .filter(group -> config.find(LimitOptions.RAISES_MEMBERS.in(group))
                                .orElse(true))
                        .flatMap(group -> inSection.apply(group).stream())
                        .reduce(everyones, BinaryOperator.maxBy(Comparator.naturalOrder())));
    }

    /** Resource by resource, so that a section which names GPUs leaves the limit on memory as it is. */
    private Map<String, Long> totals(Option<LimitOptions.Amounts> option) {
        Map<String, Long> totals = named(config.get(option));
        config.find(option.in(own)).ifPresent(amounts -> totals.putAll(amounts.named()));
        totals.replaceAll((resource, everyones) ->
                total(section -> config.find(option.in(section)).flatMap(amounts -> amounts.of(resource)), everyones));
        totals.values().removeIf(most -> most == NEVER);
        return totals;
    }

    private Limits.Account groupAccount(String group) {
        return new Limits.Account(
                group,
                groupBounds(LimitOptions.VMS.in(group), LimitOptions.RESOURCES.in(group)),
                config.find(LimitOptions.SITE_SHARE.in(group)).orElse(1.0),
                groupBounds(LimitOptions.VM_HOURS.in(group), LimitOptions.RESOURCE_HOURS.in(group)));
    }

    private Limits.Bounds groupBounds(Option<Long> vms, Option<LimitOptions.Amounts> resources) {
        return new Limits.Bounds(
                config.find(vms).orElse(NEVER),
                config.find(resources).map(UserLimits::named).orElse(Map.of()));
    }

    /** The resources that have a limit. */
    private static Map<String, Long> named(LimitOptions.Amounts amounts) {
        Map<String, Long> named = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        named.putAll(amounts.named());
        named.values().removeIf(most -> most == NEVER);
        return named;
    }
}
