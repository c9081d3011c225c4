package haizea.formats.xml;

import haizea.core.lease.Timing;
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

    /** The start and the deadline together decide the type of a lease. */
    static Timing timing(
            @Nullable StartXml start,
            @Nullable TimeXml deadline,
            long submit,
            long duration,
            Function<String, Long> times) {
        TimeXml exact = start == null ? null : start.exact;
        boolean now = start != null && start.now != null;
        if (exact != null && now) {
            throw exact.problem("<start> has both <exact> and <now>");
        }
        long earliest = exact == null ? submit : exact.parse(times);
        if (deadline != null) {
            return Timing.byDeadline(submit, earliest, duration, deadline.parse(times));
        }
        if (exact != null) {
            return Timing.reservation(submit, earliest, duration);
        }
        return now ? Timing.immediate(submit, duration) : Timing.bestEffort(submit, duration);
    }
}
