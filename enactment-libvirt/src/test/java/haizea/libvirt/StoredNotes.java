package haizea.libvirt;

import haizea.core.lease.Lease;
import haizea.enactment.spi.SchedulerPort;
import java.lang.reflect.Proxy;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** As much of a server as the adapter needs: its notes and its unfinished leases. */
public final class StoredNotes {
    public final SortedMap<String, String> notes = new TreeMap<>();
    public final Map<Integer, Lease> leases = new TreeMap<>();
    private final String site;

    public StoredNotes(String site) {
        this.site = site;
    }

    public SchedulerPort port() {
        return (SchedulerPort) Proxy.newProxyInstance(
                SchedulerPort.class.getClassLoader(),
                new Class<?>[] {SchedulerPort.class},
                (port, method, arguments) -> switch (method.getName()) {
                    case "siteId" -> site;
                    case "unfinished" -> leases.values();
                    case "notes" -> notes.subMap((String) arguments[0], arguments[0] + "~");
                    case "keep" -> keep((Map<?, ?>) arguments[0]);
                    default -> null;
                });
    }

    private CompletableFuture<?> keep(Map<?, ?> changes) {
        changes.forEach((key, note) -> notes.put((String) key, (String) note));
        notes.values().removeIf(String::isEmpty);
        return CompletableFuture.completedFuture(true);
    }
}
