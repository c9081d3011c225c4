package haizea.formats.xml;

import haizea.formats.request.When;
import jakarta.xml.bind.annotation.XmlElement;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** {@code <start>}: empty for best effort, or with {@code <now/>} or {@code <exact time/>}. */
public final class StartXml extends XmlNode {
    @XmlElement
    @Nullable
    public TimeXml exact;

    @XmlElement
    @Nullable
    EmptyXml now;

    When toWhen(Function<String, When> times) {
        if (exact == null) {
            return now == null ? When.BEST_EFFORT : When.NOW;
        }
        if (now != null) {
            throw exact.problem("<start> has both <exact> and <now>");
        }
        return exact.parse(times);
    }
}
