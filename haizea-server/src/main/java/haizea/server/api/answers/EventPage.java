package haizea.server.api.answers;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import haizea.server.events.Event;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record EventPage(
        List<Event> events,

        @JsonPropertyDescription("Give it as after for the next page; null on the last.") @Nullable
        Long next) {}
