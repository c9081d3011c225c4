package haizea.server.api.answers;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import haizea.core.lease.Lease;
import haizea.core.scheduling.Forecaster;
import java.time.ZoneId;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What came of a request, or would: the lease, or the first of a series. */
public record Decision(
        @JsonUnwrapped LeaseDetails details,

        @JsonPropertyDescription("In a dry run, the leases that would give way.")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        List<Integer> preempts,

        @JsonPropertyDescription("Of a series.") @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
        List<Occurrence> occurrences) {
    public record Occurrence(
            @JsonUnwrapped LeaseSummary lease,

            @JsonPropertyDescription("In a dry run, the leases that would give way.")
            @JsonInclude(JsonInclude.Include.NON_NULL)
            @Nullable
            List<Integer> preempts) {}

    public static Decision ofOne(LeaseDetails lease) {
        return new Decision(lease, null, null);
    }

    public static Decision ofSeries(LeaseDetails first, Stream<Lease> all, ZoneId zone) {
        return new Decision(
                first,
                null,
                all.map(lease -> new Occurrence(LeaseSummary.of(lease, zone), null))
                        .toList());
    }

    public static Decision ofDryRun(List<Forecaster.Preview> previews, boolean isSeries, ZoneId zone) {
        List<Occurrence> all = previews.stream()
                .map(preview -> new Occurrence(
                        LeaseSummary.of(preview.lease(), preview.start(), false, zone), preview.displaced()))
                .toList();
        return new Decision(LeaseDetails.ofDryRun(all.get(0).lease), all.get(0).preempts, isSeries ? all : null);
    }
}
