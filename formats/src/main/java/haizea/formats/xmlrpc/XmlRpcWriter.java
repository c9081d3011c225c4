package haizea.formats.xmlrpc;

import com.fasterxml.aalto.stax.OutputFactoryImpl;
import java.io.ByteArrayOutputStream;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.jspecify.annotations.Nullable;

/** Writes one call or response, in UTF-8. A long array can be written a part at a time. */
public final class XmlRpcWriter {
    private static final XMLOutputFactory FACTORY = new OutputFactoryImpl();

    private interface Writing {
        void run() throws XMLStreamException;
    }

    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream(256);
    private final XMLStreamWriter xml;

    private XmlRpcWriter(String... elements) {
        try {
            xml = FACTORY.createXMLStreamWriter(bytes, "UTF-8");
            xml.writeStartDocument("UTF-8", "1.0");
            open(elements);
        } catch (XMLStreamException e) {
            throw new IllegalStateException("Cannot write XML to memory", e);
        }
    }

    public static byte[] call(Call call) {
        XmlRpcWriter writer = new XmlRpcWriter("methodCall");
        write(() -> {
            writer.leaf("methodName", call.method());
            writer.open("params");
            for (Object parameter : call.parameters()) {
                writer.open("param");
                writer.value(parameter);
                writer.xml.writeEndElement();
            }
        });
        return writer.finish();
    }

    public static byte[] response(@Nullable Object result) {
        return new XmlRpcWriter("methodResponse", "params", "param").add(result).finish();
    }

    public static byte[] fault(Fault fault) {
        Map<String, Object> members =
                Map.of("faultCode", fault.code(), "faultString", String.valueOf(fault.getMessage()));
        return new XmlRpcWriter("methodResponse", "fault")
                .add(new TreeMap<>(members))
                .finish();
    }

    /** A response whose result is an array: {@link #add} its values, then {@link #finish}. */
    public static XmlRpcWriter arrayResponse() {
        return new XmlRpcWriter("methodResponse", "params", "param", "value", "array", "data");
    }

    public XmlRpcWriter add(@Nullable Object value) {
        write(() -> value(value));
        return this;
    }

    /** About how many bytes {@link #take} would give. */
    public int size() {
        return bytes.size();
    }

    /** What was written since the last time. */
    public byte[] take() {
        write(xml::flush);
        byte[] taken = bytes.toByteArray();
        bytes.reset();
        return taken;
    }

    /** Closes the document, and returns what has not been taken. */
    public byte[] finish() {
        write(() -> {
            xml.writeEndDocument();
            xml.close();
        });
        return bytes.toByteArray();
    }

    private void value(@Nullable Object value) throws XMLStreamException {
        open("value");
        if (value == null) {
            xml.writeEmptyElement("nil");
        } else if (value instanceof String text) {
            leaf("string", text);
        } else if (value instanceof Boolean truth) {
            leaf("boolean", truth ? "1" : "0");
        } else if (value instanceof Double number) {
            leaf("double", BigDecimal.valueOf(number).toPlainString());
        } else if (value instanceof Number number) {
            leaf(number.longValue() == number.intValue() ? "int" : "i8", number.toString());
        } else if (value instanceof byte[] data) {
            leaf("base64", Base64.getEncoder().encodeToString(data));
        } else if (value instanceof Map<?, ?> members) {
            struct(members);
        } else {
            array((List<?>) value);
        }
        xml.writeEndElement();
    }

    private void struct(Map<?, ?> members) throws XMLStreamException {
        open("struct");
        for (Map.Entry<?, ?> member : members.entrySet()) {
            open("member");
            leaf("name", String.valueOf(member.getKey()));
            value(member.getValue());
            xml.writeEndElement();
        }
        xml.writeEndElement();
    }

    private void array(List<?> values) throws XMLStreamException {
        open("array", "data");
        for (Object value : values) {
            value(value);
        }
        xml.writeEndElement();
        xml.writeEndElement();
    }

    private void leaf(String name, String text) throws XMLStreamException {
        open(name);
        xml.writeCharacters(text);
        xml.writeEndElement();
    }

    private void open(String... elements) throws XMLStreamException {
        for (String element : elements) {
            xml.writeStartElement(element);
        }
    }

    private static void write(Writing writing) {
        try {
            writing.run();
        } catch (XMLStreamException e) {
            throw new IllegalArgumentException("XML cannot carry this text: " + e.getMessage(), e);
        }
    }
}
