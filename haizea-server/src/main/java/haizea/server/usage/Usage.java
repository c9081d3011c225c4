package haizea.server.usage;

import haizea.core.lease.Capacity;
import haizea.core.lease.Lease;
import haizea.core.policy.FairShare;
import haizea.core.policy.Limits;
import haizea.core.policy.QueueOrder;
import haizea.core.usage.Consumption;
import haizea.core.usage.RecentUse;
import haizea.core.usage.ResourceSeconds;
import haizea.formats.records.RecordChanges;
import haizea.formats.records.RecordKey;
import haizea.formats.records.RecordType;
import haizea.formats.records.Records;
import haizea.formats.text.WallClockTimes;
import haizea.server.store.LeaseStore;
import haizea.server.store.Snapshot;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** Keeps what each user's leases have used: by day in the server's zone, and as fair share remembers it. */
public final class Usage {
    /** By date and user, as {@code 2027-03-01/ann}. */
    public static final RecordType<String, StoredDay> DAYS = RecordType.byName("usage", StoredDay.class);

    /** By {@link Limits#keyOf}. */
    public static final RecordType<String, StoredRecentUse> RECENT =
            RecordType.byName("recent-use", StoredRecentUse.class);

    /** Each resource's amount times seconds is missing for the days of a store of format 1. */
    public record Day(LocalDate date, String user, long vmSeconds, Map<String, Double> resourceSeconds) {}

    /** As stored. The date is written as 2027-03-01. */
    public record StoredDay(String date, String user, long vmSeconds, Map<String, Double> resourceSeconds) {}

    /** A {@link RecentUse} as stored. */
    public record StoredRecentUse(long asOf, Map<String, Double> resourceSeconds) {
        RecentUse value() {
            return new RecentUse(asOf, new ResourceSeconds(resourceSeconds));
        }
    }

    private final LeaseStore store;
    private final ZoneId zone;
    private final long halfLifeSeconds;

    public Usage(LeaseStore store, ZoneId zone, long halfLifeSeconds) {
        this.store = store;
        this.zone = zone;
        this.halfLifeSeconds = halfLifeSeconds;
    }

    /** Adds the run, if any, that this change has ended to a batch that is yet to be stored. */
    public void count(Lease before, Lease after, long time, RecordChanges records) {
        Consumption run = Consumption.endedBy(before, after, time);
        if (run == null) {
            return;
        }
        Records stored = store.snapshot().records();
        for (Day day : days(run)) {
            RecordKey<StoredDay> key = DAYS.key(day.date + "/" + day.user);
            StoredDay earlier =
                    records.get(key, stored).orElse(new StoredDay(day.date.toString(), day.user, 0, Map.of()));
            ResourceSeconds sum =
                    new ResourceSeconds(earlier.resourceSeconds).plus(new ResourceSeconds(day.resourceSeconds));
            records.put(key, new StoredDay(earlier.date, day.user, earlier.vmSeconds + day.vmSeconds, sum.amounts()));
        }
        String user = Limits.keyOf(run.user());
        RecentUse recent = records.get(RECENT.key(user), stored)
                .map(StoredRecentUse::value)
                .orElseGet(() -> estimates(stored, user::equals).getOrDefault(user, RecentUse.NONE))
                .plus(run.resourceSeconds(), run.end(), halfLifeSeconds);
        records.put(
                RECENT.key(user),
                new StoredRecentUse(recent.asOf(), recent.use().amounts()));
    }

    private List<Day> days(Consumption run) {
        List<Day> days = new ArrayList<>();
        for (long from = run.start(); from < run.end(); ) {
            LocalDate date = WallClockTimes.local(from, zone).toLocalDate();
            Consumption part = run.between(from, startOf(date.plusDays(1)));
            days.add(new Day(
                    date, run.user(), part.vmSeconds(), part.resourceSeconds().amounts()));
            from = part.end();
        }
        return days;
    }

    /** With the runs that are under way. A user and day may come more than once. */
    public Stream<Day> all(long now) {
        Snapshot snapshot = store.snapshot();
        return Stream.concat(
                counted(snapshot.records()),
                snapshot.live().values().stream()
                        .flatMap(lease -> Stream.ofNullable(Consumption.soFar(lease, now)))
                        .flatMap(run -> days(run).stream()));
    }

    private static Stream<Day> counted(Records stored) {
        return stored.all(DAYS).values().stream()
                .map(day -> new Day(LocalDate.parse(day.date), day.user, day.vmSeconds, day.resourceSeconds));
    }

    /** Tells a new scheduler's order of the past. */
    public void recall(QueueOrder order) {
        Records stored = store.snapshot().records();
        if (order instanceof FairShare shares) {
            Map<String, StoredRecentUse> known = stored.all(RECENT);
            known.forEach((user, recent) -> shares.restore(user, recent.value()));
            estimates(stored, user -> !known.containsKey(user)).forEach(shares::restore);
        } else {
            counted(stored).forEach(day -> order.recall(day.user, (double) day.vmSeconds, startOf(day.date)));
        }
    }

    /** For users who have only days of format 1, where a VM is taken to have had one core. */
    private Map<String, RecentUse> estimates(Records stored, Predicate<String> isWanted) {
        Map<String, RecentUse> estimates = new HashMap<>();
        for (StoredDay day : stored.all(DAYS).values()) {
            String user = Limits.keyOf(day.user);
            if (isWanted.test(user)) {
                ResourceSeconds use = new ResourceSeconds(Map.of(Capacity.CPU, 100 * (double) day.vmSeconds));
                estimates.put(
                        user,
                        estimates
                                .getOrDefault(user, RecentUse.NONE)
                                .plus(use, startOf(LocalDate.parse(day.date)), halfLifeSeconds));
            }
        }
        return estimates;
    }

    private long startOf(LocalDate date) {
        return date.atStartOfDay(zone).toEpochSecond();
    }
}
