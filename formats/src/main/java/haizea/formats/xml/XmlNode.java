package haizea.formats.xml;

import haizea.formats.text.InputException;
import haizea.formats.text.Place;
import haizea.formats.text.Words;
import jakarta.xml.bind.annotation.XmlTransient;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An element that remembers where it stood. Attributes are bound as text, so that a bad one can be quoted. */
@XmlTransient
public abstract class XmlNode {
    @XmlTransient
    String source = "";

    @XmlTransient
    String tag = "";

    @XmlTransient
    int line;

    XmlNode() {}

    public final Place place() {
        return new Place(source, line);
    }

    final InputException problem(String problem) {
        return new InputException(place(), problem);
    }

    final <T> T required(@Nullable T value, String what) {
        if (value == null) {
            throw problem("<" + tag + "> needs " + what);
        }
        return value;
    }

    final <T> T parse(String attribute, @Nullable String text, Function<String, T> parser) {
        if (text == null) {
            throw problem("<" + tag + "> needs the attribute " + attribute);
        }
        try {
            return parser.apply(text);
        } catch (IllegalArgumentException e) {
            throw problem("<" + tag + "> has " + attribute + "=" + Words.quote(text) + ": " + e.getMessage());
        }
    }
}
