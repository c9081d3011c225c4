package haizea.server.simulation;

import haizea.core.lease.Lease;
import haizea.server.store.LeaseStore;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.apache.commons.io.function.Uncheck;

/** What a backup holds. */
public record StoreCopy(SortedMap<Integer, Lease> leases, Map<String, String> notes, long time) {
    static StoreCopy of(LeaseStore store) {
        Map<String, String> notes = new TreeMap<>(store.snapshot().notes());
        notes.put("restored", "all");
        return new StoreCopy(
                Uncheck.apply(store::between, 1, 1000), notes, store.snapshot().time());
    }

    /** The store must be empty. */
    void writeTo(LeaseStore store) {
        Uncheck.run(() -> store.append(leases.values(), notes, time, true));
    }
}
