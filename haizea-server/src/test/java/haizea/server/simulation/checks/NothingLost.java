package haizea.server.simulation.checks;

import haizea.core.lease.Lease;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.lease.Stage;
import haizea.formats.request.Extras;
import haizea.server.simulation.StoreCopy;
import haizea.server.simulation.Users;
import haizea.server.simulation.World;
import haizea.server.store.Batch;
import haizea.server.store.LeaseStore;
import haizea.server.store.RecordSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** A store reopens with all that it had confirmed. Each answer holds for good, and a refusal leaves no lease. */
public final class NothingLost extends Checker {
    private static final Site ANY_SITE = new Site(Nodes.of(1, World.VM));

    private final World world;
    private final Users users;
    private final Map<Integer, Lease> leases = new TreeMap<>();
    private RecordSet records = RecordSet.EMPTY;
    private long epoch;
    private long sequence;
    private Batch underWay;

    public NothingLost(World world, Users users) {
        this.world = world;
        this.users = users;
    }

    @Override
    void writing(Batch batch) {
        require(
                batch.sequence() == sequence + 1 && batch.epoch() >= epoch,
                () -> "batch " + batch.sequence() + " of epoch " + batch.epoch() + " follows " + sequence + " of "
                        + epoch);
        underWay = batch;
    }

    @Override
    void written(boolean isStored) {
        if (isStored && underWay != null) {
            for (Lease lease : underWay.leases()) {
                Lease earlier = leases.put(lease.id(), lease);
                require(
                        earlier == null || earlier.stage() != Stage.FINISHED,
                        () -> "lease " + lease.id() + " changed after it had finished");
            }
            records = records.with(underWay.records());
            epoch = underWay.epoch();
            sequence = underWay.sequence();
        }
        underWay = null;
    }

    /** The batch that was under way is there whole, or not at all. */
    @Override
    public void reopened(LeaseStore store) {
        Map<Integer, Lease> found = StoreCopy.leasesOf(store);
        written(store.snapshot().sequence() > sequence);
        require(holdsAll(found, store), () -> "the store reopened with other contents than it had confirmed");
    }

    @Override
    public void restored(StoreCopy backup) {
        leases.clear();
        leases.putAll(backup.leases());
        records = backup.records();
        epoch = 1;
        sequence = 1;
        underWay = null;
        users.forgetAllBut(backup.leases());
    }

    private boolean holdsAll(Map<Integer, Lease> found, LeaseStore store) {
        return records.toList().equals(store.snapshot().records().toList())
                && store.snapshot().sequence() == sequence
                && store.snapshot().epoch() == epoch
                && found.keySet().equals(leases.keySet())
                && found.values().stream()
                        .allMatch(lease ->
                                ANY_SITE.inItsTerms(lease).equals(ANY_SITE.inItsTerms(leases.get(lease.id()))));
    }

    @Override
    public void atEnd() {
        Map<Integer, Lease> found = StoreCopy.leasesOf(world.store);
        for (Users.Request request : users.requests) {
            List<Integer> ids = found.values().stream()
                    .filter(lease ->
                            request.name.equals(lease.request().extras().get(Extras.NAME)))
                    .map(Lease::id)
                    .toList();
            boolean isUnanswered = request.ids.isEmpty() && request.mayBeStored;
            require(
                    ids.size() <= (request.submission.repeat() == null ? 1 : 2)
                            && (isUnanswered || ids.equals(request.ids)),
                    () -> request.name + " was answered with " + request.ids + ", and the store has " + ids);
        }
        for (Lease lease : found.values()) {
            long duration = lease.request().timing().duration();
            require(
                    users.durations.getOrDefault(lease.id(), Set.of(duration)).contains(duration),
                    () -> "a change of lease " + lease.id() + " was lost");
        }
    }

    @Override
    public void eachSecond() {
        for (int id : users.stopped) {
            require(
                    leases.containsKey(id) && leases.get(id).outcome() != null,
                    () -> "lease " + id + " goes on, though it was stopped");
        }
    }
}
