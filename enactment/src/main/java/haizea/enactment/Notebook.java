package haizea.enactment;

import haizea.formats.io.Json;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** Stores what the supervisor knows, as notes in the server's journal. One write is under way at a time. */
final class Notebook {
    private final Workshop shop;
    private final Roster roster;
    private final Map<String, String> unstored = new TreeMap<>();
    private List<Stored.Host> storedHosts;

    /** Completes when all that was written so far is stored. */
    private CompletableFuture<?> latest = CompletableFuture.completedFuture(true);

    private Map<String, String> underWay = Map.of();
    private CompletableFuture<Boolean> next = new CompletableFuture<>();

    Notebook(Workshop shop, Roster roster) {
        this.shop = shop;
        this.roster = roster;
        storedHosts = roster.hosts();
    }

    /** A lease that finished without its VMs being released is read from the history. */
    List<Tenancy> read() {
        List<Tenancy> tenancies = new ArrayList<>();
        shop.desk().notes(Stored.VMS).forEach((key, text) -> {
            Tenancy tenancy = new Tenancy(
                    Integer.parseInt(key.substring(Stored.VMS.length())), Json.read(Stored.Vms.class, text));
            if (tenancy.vms.stream().anyMatch(vm -> vm.phase != Vm.Phase.KEPT && vm.phase != Vm.Phase.GONE)) {
                tenancy.follow(shop.desk().find(tenancy.id).orElseThrow(), shop.hypervisor());
            }
            tenancies.add(tenancy);
        });
        return tenancies;
    }

    /** With the next write. An empty note is removed. */
    void put(String key, String text) {
        unstored.put(key, text);
    }

    void forget(Tenancy tenancy) {
        if (shop.desk().notes(Stored.VMS).containsKey(Stored.VMS + tenancy.id)
                || !latest.isDone()
                || !unstored.isEmpty()) {
            unstored.put(Stored.VMS + tenancy.id, "");
        }
    }

    /** The future completes when everything as it stands now is stored, and fails if that cannot be done yet. */
    CompletableFuture<?> write(Collection<Tenancy> tenancies) {
        if (!roster.hosts().equals(storedHosts)) {
            storedHosts = roster.hosts();
            unstored.put(Stored.HOSTS, Json.write(new Stored.Hosts(storedHosts)));
        }
        for (Tenancy tenancy : tenancies) {
            Stored.Vms current = tenancy.stored();
            if (!current.equals(tenancy.lastStored)) {
                tenancy.lastStored = current;
                unstored.put(Stored.VMS + tenancy.id, Json.write(current));
            }
        }
        if (!latest.isDone()) {
            return unstored.isEmpty() ? latest : next;
        }
        if (latest.isCompletedExceptionally()) {
            underWay.forEach(unstored::putIfAbsent);
        }
        if (!unstored.isEmpty()) {
            send();
        }
        return latest;
    }

    private void send() {
        CompletableFuture<Boolean> done = next;
        latest = done;
        next = new CompletableFuture<>();
        underWay = Map.copyOf(unstored);
        unstored.clear();
        var unused = shop.desk().keep(underWay).whenComplete((result, failure) -> {
            if (failure != null) {
                done.completeExceptionally(failure);
                return;
            }
            done.complete(true);
            // Wakes the supervisor, which may have more to write.
            shop.inbox().execute(() -> {});
        });
    }
}
