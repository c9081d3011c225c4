package haizea.server.api.answers;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import haizea.core.reason.ReasonCode;
import haizea.server.engine.Refusal;
import org.jspecify.annotations.Nullable;

/** A request that was refused, and changed nothing. */
public record ErrorAnswer(
        @JsonPropertyDescription("For people. Its wording may change.")
        String error,

        Refusal.Kind code,

        @JsonPropertyDescription("The scheduler's reason, if it was the scheduler that refused.")
        @JsonInclude(JsonInclude.Include.NON_NULL)
        @Nullable
        ReasonCode reasonCode) {
    public static ErrorAnswer of(Refusal refusal) {
        return new ErrorAnswer(
                String.valueOf(refusal.getMessage()),
                refusal.kind(),
                refusal.reason() == ReasonCode.NONE ? null : refusal.reason());
    }
}
