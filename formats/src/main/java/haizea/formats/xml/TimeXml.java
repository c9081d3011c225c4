package haizea.formats.xml;

import jakarta.xml.bind.annotation.XmlAttribute;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Any element whose one attribute is {@code time}. */
public final class TimeXml extends XmlNode {
    @XmlAttribute
    @Nullable
    String time;

    <T> T parse(Function<String, T> parser) {
        return parse("time", time, parser);
    }
}
