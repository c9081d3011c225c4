package haizea.libvirt;

import haizea.core.lease.Lease;
import haizea.enactment.spi.SchedulerPort;
import haizea.formats.records.RecordChanges;
import haizea.formats.records.RecordKey;
import haizea.formats.records.RecordType;
import haizea.formats.records.Records;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;

/** As much of a server as the adapter needs: its records and its unfinished leases. */
public final class FakeServer implements Records {
    public final Map<RecordKey<?>, Object> records = new HashMap<>();
    public final Map<Integer, Lease> leases = new TreeMap<>();
    private final String site;

    public FakeServer(String site) {
        this.site = site;
    }

    public SchedulerPort port() {
        return (SchedulerPort) Proxy.newProxyInstance(
                SchedulerPort.class.getClassLoader(),
                new Class<?>[] {SchedulerPort.class},
                (port, method, arguments) -> switch (method.getName()) {
                    case "siteId" -> site;
                    case "unfinished" -> leases.values();
                    case "records" -> this;
                    case "keep" -> keep((RecordChanges) arguments[0]);
                    default -> null;
                });
    }

    @Override
    public <V> Optional<V> get(RecordKey<V> key) {
        return Optional.ofNullable(key.valueClass().cast(records.get(key)));
    }

    @Override
    public <K extends Comparable<K>, V> SortedMap<K, V> all(RecordType<K, V> type) {
        SortedMap<K, V> all = new TreeMap<>();
        records.forEach((key, value) -> {
            if (key.type().equals(type.name())) {
                all.put(type.parseKey(key.key()), type.valueClass().cast(value));
            }
        });
        return all;
    }

    private CompletableFuture<?> keep(RecordChanges changes) {
        changes.forEach((key, value) -> records.compute(key, (any, earlier) -> value.orElse(null)));
        return CompletableFuture.completedFuture(true);
    }
}
