package haizea.server.store.encoding;

import com.fasterxml.jackson.annotation.JsonProperty;
import haizea.core.lease.Delivery;
import haizea.core.lease.LeaseType;
import haizea.core.lease.Slot;
import haizea.core.lease.Stage;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A lease in format 2. Leases are many, so their fields are tagged by number. A new field takes the next number, and a
 * number is never used for anything else. A time that is null is never. A live migration is left out, since a restart
 * gives it up.
 *
 * <p>A placement is three numbers for each run: its first host, its hosts, and the VMs on each. It names no resources,
 * so it can be read on a site whose resources have changed.
 */
@SuppressWarnings("ArrayRecordComponent") // They only pass between the encoder and the library.
public record StoredLease(
        @JsonProperty("1") int id,
        @JsonProperty("2") LeaseType type,
        @JsonProperty("3") long submit,
        @JsonProperty("4") long start,
        @JsonProperty("5") long duration,
        @JsonProperty("6") @Nullable Long deadline,
        @JsonProperty("7") List<VmSet> vms,
        @JsonProperty("8") boolean preemptible,
        @JsonProperty("9") String user,
        @JsonProperty("10") @Nullable Image image,
        @JsonProperty("11") Map<String, String> extras,
        @JsonProperty("12") @Nullable LimitOverride override,
        @JsonProperty("13") long arrival,
        @JsonProperty("14") @Nullable Long queueTime,
        @JsonProperty("15") Stage stage,
        @JsonProperty("16") List<Stay> plan,
        @JsonProperty("17") long ranSeconds,
        @JsonProperty("18") @Nullable Long firstStart,
        @JsonProperty("19") @Nullable Long lastEnd,
        @JsonProperty("20") int @Nullable [] savedOn,
        @JsonProperty("21") @Nullable Transfer delivery,
        @JsonProperty("22") @Nullable Charge price,
        @JsonProperty("23") @Nullable End outcome,
        @JsonProperty("24") List<Line> history) {
    public record VmSet(
            @JsonProperty("1") int count, @JsonProperty("2") Map<String, Long> each) {}

    public record Image(
            @JsonProperty("1") String id, @JsonProperty("2") long megabytes) {}

    public record LimitOverride(@JsonProperty("1") String admin) {}

    /** A slot. All but its start are lengths in seconds, most of which are 0. */
    public record Stay(
            @JsonProperty("1") int[] placement,
            @JsonProperty("2") long start,
            @JsonProperty("3") long migrating,
            @JsonProperty("4") long resuming,
            @JsonProperty("5") long running,
            @JsonProperty("6") long stopping,
            @JsonProperty("7") Slot.Ending ending) {}

    public record Transfer(
            @JsonProperty("1") int[] placement,
            @JsonProperty("2") byte[] sentVms,
            @JsonProperty("3") long start,
            @JsonProperty("4") long end,
            @JsonProperty("5") Delivery.Status status) {}

    public record Charge(
            @JsonProperty("1") BigDecimal rate,
            @JsonProperty("2") BigDecimal total,
            @JsonProperty("3") BigDecimal surcharge) {}

    /** The state is Haizea's number for it, and the code is the one that the API gives. */
    public record End(
            @JsonProperty("1") int state,
            @JsonProperty("2") String code,
            @JsonProperty("3") String reason,
            @JsonProperty("4") @Nullable Long alternative) {}

    /** An entry of the history. */
    public record Line(
            @JsonProperty("1") long time, @JsonProperty("2") String text) {}
}
