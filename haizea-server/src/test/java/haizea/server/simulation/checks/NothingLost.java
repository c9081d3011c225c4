package haizea.server.simulation.checks;

import haizea.core.lease.Lease;
import haizea.core.lease.Nodes;
import haizea.core.lease.Site;
import haizea.core.lease.Stage;
import haizea.enactment.spi.Extras;
import haizea.server.simulation.StoreCopy;
import haizea.server.simulation.Users;
import haizea.server.simulation.World;
import haizea.server.store.LeaseStore;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.io.function.Uncheck;

/** A store reopens with all that it had confirmed. Each answer holds for good, and a refusal leaves no lease. */
public final class NothingLost extends Checker {
    private static final Site ANY_SITE = new Site(Nodes.of(1, World.VM));

    private final World world;
    private final Users users;
    private final Map<Integer, Lease> leases = new TreeMap<>();
    private final Map<String, String> notes = new TreeMap<>();
    private List<Lease> leasesUnderWay = List.of();
    private Map<String, String> notesUnderWay = Map.of();

    public NothingLost(World world, Users users) {
        this.world = world;
        this.users = users;
    }

    @Override
    void writing(Collection<Lease> changed, Map<String, String> changedNotes) {
        leasesUnderWay = List.copyOf(changed);
        notesUnderWay = new HashMap<>(changedNotes);
    }

    @Override
    void written(boolean isStored) {
        if (isStored) {
            for (Lease lease : leasesUnderWay) {
                Lease earlier = leases.put(lease.id(), lease);
                require(
                        earlier == null || earlier.stage() != Stage.FINISHED,
                        () -> "lease " + lease.id() + " changed after it had finished");
            }
            notes.putAll(notesUnderWay);
            notes.values().removeIf(String::isEmpty);
        }
        writing(List.of(), Map.of());
    }

    /** The record that was under way is there whole, or not at all. */
    @Override
    public void reopened(LeaseStore store) {
        Map<Integer, Lease> found = Uncheck.apply(store::between, 1, 1000);
        written(!holdsAll(found, store));
        require(holdsAll(found, store), () -> "the store reopened with other contents than it had confirmed");
    }

    @Override
    public void restored(StoreCopy backup) {
        leases.clear();
        leases.putAll(backup.leases());
        notes.clear();
        notes.putAll(backup.notes());
        writing(List.of(), Map.of());
        users.forgetAllBut(backup.leases());
    }

    private boolean holdsAll(Map<Integer, Lease> found, LeaseStore store) {
        return notes.equals(store.snapshot().notes())
                && found.keySet().equals(leases.keySet())
                && found.values().stream()
                        .allMatch(lease ->
                                ANY_SITE.inItsTerms(lease).equals(ANY_SITE.inItsTerms(leases.get(lease.id()))));
    }

    @Override
    public void atEnd() {
        Map<Integer, Lease> found = Uncheck.apply(world.store::between, 1, 1000);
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
