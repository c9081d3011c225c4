package haizea.formats.xml;

import com.fasterxml.aalto.stax.OutputFactoryImpl;
import haizea.formats.text.InputException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.jspecify.annotations.Nullable;

/**
 * Writes the JAXB classes to a stream, an element a line: the reverse of {@link XmlBinder}. A failed write is an {@link
 * UncheckedIOException}.
 */
public final class XmlPrinter {
    private interface Step {
        void run() throws XMLStreamException, IllegalAccessException;
    }

    private final XMLStreamWriter xml;

    public XmlPrinter(Writer out) {
        try {
            xml = new OutputFactoryImpl().createXMLStreamWriter(out);
        } catch (XMLStreamException e) {
            throw failure(e);
        }
    }

    /** Writes what the node has, and leaves it open for more. */
    public void open(String name, XmlNode node) {
        line(() -> begin(name, node));
    }

    public void print(String name, XmlNode node) {
        line(() -> element(name, node));
    }

    /** Closes what is open, and flushes. */
    public void finish() {
        try {
            xml.writeEndDocument();
            xml.flush();
        } catch (XMLStreamException e) {
            throw failure(e);
        }
    }

    private void line(Step step) {
        try {
            step.run();
            xml.writeCharacters("\n");
        } catch (XMLStreamException e) {
            throw failure(e);
        } catch (IllegalAccessException e) {
            throw new LinkageError("Cannot read a bound field", e);
        }
    }

    private void begin(String name, XmlNode node) throws XMLStreamException, IllegalAccessException {
        Binding binding = Binding.of(node.getClass());
        xml.writeStartElement(name);
        for (Map.Entry<String, Field> attribute : binding.attributes.entrySet()) {
            if (attribute.getValue().get(node) instanceof String value) {
                xml.writeAttribute(attribute.getKey(), value);
            }
        }
        for (Map.Entry<String, Binding.Child> child : binding.children.entrySet()) {
            element(child.getKey(), child.getValue().field().get(node));
        }
    }

    private void element(String name, @Nullable Object value) throws XMLStreamException, IllegalAccessException {
        if (value instanceof XmlNode node) {
            begin(name, node);
            xml.writeEndElement();
        } else if (value instanceof String text) {
            xml.writeStartElement(name);
            xml.writeCharacters(text);
            xml.writeEndElement();
        } else if (value instanceof List<?> repeated) {
            for (Object each : repeated) {
                element(name, each);
            }
        }
    }

    private static RuntimeException failure(XMLStreamException e) {
        return e.getCause() instanceof IOException cause
                ? new UncheckedIOException(cause)
                : new InputException("a name has a character that XML cannot hold: " + e.getMessage());
    }
}
