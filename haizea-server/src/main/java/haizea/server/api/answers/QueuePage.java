package haizea.server.api.answers;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import haizea.core.reason.ReasonCode;
import haizea.core.scheduling.Forecaster;
import java.time.ZoneId;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record QueuePage(
        List<QueuedLease> queue,

        @JsonPropertyDescription("Give it as after for the next page; null on the last.") @Nullable
        Integer next,

        @JsonPropertyDescription("Of the whole queue.") int length) {
    public record QueuedLease(
            @JsonUnwrapped LeaseSummary lease,
            @JsonPropertyDescription("From 1.") int position,
            @JsonPropertyDescription("For people.") String waitsFor,
            ReasonCode waitsForCode) {
        public static QueuedLease of(Forecaster.Waiting waiting, ZoneId zone) {
            return new QueuedLease(
                    LeaseSummary.of(waiting.lease(), waiting.start(), true, zone),
                    waiting.position(),
                    waiting.reason().text(),
                    waiting.reason().code());
        }
    }
}
