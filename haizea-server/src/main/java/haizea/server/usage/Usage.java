package haizea.server.usage;

import haizea.core.lease.Lease;
import haizea.core.lease.Stage;
import haizea.core.policy.QueueOrder;
import haizea.formats.records.RecordChanges;
import haizea.formats.records.RecordKey;
import haizea.formats.records.RecordType;
import haizea.formats.text.WallClockTimes;
import haizea.server.store.LeaseStore;
import haizea.server.store.Snapshot;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The VM-seconds that each user's leases have run, by day in the server's zone. A run is counted when it stops. */
public final class Usage {
    /** By date and user, as {@code 2027-03-01/ann}. */
    public static final RecordType<String, StoredDay> DAYS = RecordType.byName("usage", StoredDay.class);

    public record Day(LocalDate date, String user, long vmSeconds) {}
    /** As stored. The date is written as 2027-03-01. */
    public record StoredDay(String date, String user, long vmSeconds) {}

    private final LeaseStore store;
    private final ZoneId zone;

    public Usage(LeaseStore store, ZoneId zone) {
        this.store = store;
        this.zone = zone;
    }

    /** Adds to a batch that is yet to be stored. */
    public void count(Lease before, Lease after, long time, RecordChanges records) {
        if (before.stage() == Stage.RUNNING
                && (after.stage() != Stage.RUNNING
                        || after.progress().ranSeconds() != before.progress().ranSeconds())) {
            for (Day day : days(before, time)) {
                RecordKey<StoredDay> key = DAYS.key(day.date + "/" + day.user);
                long earlier = records.get(key, store.snapshot().records())
                        .map(StoredDay::vmSeconds)
                        .orElse(0L);
                records.put(key, new StoredDay(day.date.toString(), day.user, earlier + day.vmSeconds));
            }
        }
    }

    /** A running lease's run up to now. */
    private List<Day> days(Lease lease, long now) {
        List<Day> days = new ArrayList<>();
        long end = Math.min(now, lease.slot().runEnd());
        for (long from = lease.slot().runStart(); from < end; ) {
            LocalDate date = WallClockTimes.local(from, zone).toLocalDate();
            long until = Math.min(end, date.plusDays(1).atStartOfDay(zone).toEpochSecond());
            days.add(new Day(
                    date,
                    lease.request().user(),
                    (until - from) * lease.request().nodes().count()));
            from = until;
        }
        return days;
    }

    /** With the runs that are under way. A user and day may come more than once. */
    public Stream<Day> all(long now) {
        Snapshot snapshot = store.snapshot();
        return Stream.concat(
                counted(snapshot),
                snapshot.live().values().stream()
                        .filter(lease -> lease.stage() == Stage.RUNNING)
                        .flatMap(lease -> days(lease, now).stream()));
    }

    private static Stream<Day> counted(Snapshot snapshot) {
        return snapshot.records().all(DAYS).values().stream()
                .map(day -> new Day(LocalDate.parse(day.date), day.user, day.vmSeconds));
    }

    public void recall(QueueOrder order) {
        counted(store.snapshot())
                .forEach(day -> order.recall(
                        day.user,
                        (double) day.vmSeconds,
                        day.date.atStartOfDay(zone).toEpochSecond()));
    }
}
