package haizea.formats.xmlrpc;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.codehaus.stax2.XMLInputFactory2;
import org.jspecify.annotations.Nullable;

/** Reads calls and responses. A malformed one is a {@link Fault}. No DTD or entity is ever loaded. */
public final class XmlRpcReader {
    public static final int MAX_DEPTH = 32;

    private static final XMLInputFactory FACTORY = new InputFactoryImpl();

    static {
        FACTORY.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        FACTORY.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
    }

    private final XMLStreamReader xml;

    private XmlRpcReader(InputStream in) throws XMLStreamException {
        xml = FACTORY.createXMLStreamReader(in);
    }

    public static Call call(InputStream in) {
        try {
            return new XmlRpcReader(in).call();
        } catch (XMLStreamException | IllegalArgumentException e) {
            throw malformed(e);
        }
    }

    /** The result, or the fault that the response holds. */
    public static @Nullable Object response(InputStream in) {
        try {
            return new XmlRpcReader(in).response();
        } catch (XMLStreamException | IllegalArgumentException e) {
            throw malformed(e);
        }
    }

    private static Fault malformed(Exception cause) {
        return new Fault(
                Fault.MALFORMED,
                "malformed XML-RPC: "
                        + String.valueOf(cause.getMessage()).lines().findFirst().orElse(""));
    }

    private Call call() throws XMLStreamException {
        open("methodCall");
        open("methodName");
        String method = xml.getElementText().strip();
        List<@Nullable Object> parameters = new ArrayList<>();
        if (opens("params")) {
            while (opens("param")) {
                open("value");
                parameters.add(value(0));
                close();
            }
            close();
        }
        finish();
        return new Call(method, parameters);
    }

    private @Nullable Object response() throws XMLStreamException {
        open("methodResponse");
        xml.nextTag();
        if (xml.getLocalName().equals("fault")) {
            open("value");
            if (value(0) instanceof Map<?, ?> fault && fault.get("faultCode") instanceof Long code) {
                throw new Fault(code.intValue(), String.valueOf(fault.get("faultString")));
            }
            throw new XMLStreamException("a fault without a code");
        }
        open("param");
        open("value");
        Object result = value(0);
        finish();
        return result;
    }

    /** From just inside {@code <value>} to its end. */
    private @Nullable Object value(int depth) throws XMLStreamException {
        if (depth > MAX_DEPTH) {
            throw new XMLStreamException("values are nested more than " + MAX_DEPTH + " deep");
        }
        StringBuilder untyped = new StringBuilder();
        for (xml.next(); !xml.isStartElement(); xml.next()) {
            if (xml.isEndElement()) {
                return untyped.toString();
            }
            if (xml.getEventType() != XMLStreamConstants.COMMENT && xml.hasText()) {
                untyped.append(xml.getText());
            }
        }
        Object value = switch (xml.getLocalName()) {
            case "string", "dateTime.iso8601" -> xml.getElementText();
            case "int", "i4", "i8" -> number(Long::valueOf);
            case "boolean" -> xml.getElementText().strip().equals("1");
            case "double" -> number(Double::valueOf);
            case "base64" -> Base64.getMimeDecoder().decode(xml.getElementText());
            case "array" -> array(depth);
            case "struct" -> struct(depth);
            case "nil" -> nil();
            default -> throw new XMLStreamException("unknown type <" + xml.getLocalName() + ">");
        };
        close();
        return value;
    }

    private Object number(Function<String, Object> parser) throws XMLStreamException {
        try {
            return parser.apply(xml.getElementText().strip());
        } catch (NumberFormatException e) {
            throw new XMLStreamException("<" + xml.getLocalName() + "> holds no such number", e);
        }
    }

    private @Nullable Object nil() throws XMLStreamException {
        close();
        return null;
    }

    private List<@Nullable Object> array(int depth) throws XMLStreamException {
        List<@Nullable Object> values = new ArrayList<>();
        open("data");
        while (opens("value")) {
            values.add(value(depth + 1));
        }
        close();
        return values;
    }

    private Map<String, @Nullable Object> struct(int depth) throws XMLStreamException {
        Map<String, @Nullable Object> members = new LinkedHashMap<>();
        while (opens("member")) {
            open("name");
            String name = xml.getElementText();
            open("value");
            members.put(name, value(depth + 1));
            close();
        }
        return members;
    }

    /** Whether this element comes next; if not, the enclosing one has ended. */
    private boolean opens(String name) throws XMLStreamException {
        if (xml.nextTag() == XMLStreamConstants.END_ELEMENT) {
            return false;
        }
        if (!xml.getLocalName().equals(name)) {
            throw new XMLStreamException("expected <" + name + ">, not <" + xml.getLocalName() + ">");
        }
        return true;
    }

    private void open(String name) throws XMLStreamException {
        if (!opens(name)) {
            throw new XMLStreamException("<" + xml.getLocalName() + "> lacks <" + name + ">");
        }
    }

    private void close() throws XMLStreamException {
        if (xml.nextTag() != XMLStreamConstants.END_ELEMENT) {
            throw new XMLStreamException("unexpected <" + xml.getLocalName() + ">");
        }
    }

    private void finish() throws XMLStreamException {
        while (xml.hasNext()) {
            xml.next();
        }
        xml.close();
    }
}
