package haizea.formats.xml;

import com.fasterxml.aalto.stax.OutputFactoryImpl;
import haizea.core.lease.Capacity;
import haizea.core.lease.DiskImage;
import haizea.formats.template.HaizeaAttribute;
import haizea.formats.text.InputException;
import haizea.formats.text.Times;
import haizea.formats.text.WallClockTimes;
import java.io.StringWriter;
import java.time.ZoneId;
import java.util.Locale;
import java.util.Map;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamWriter;
import org.jspecify.annotations.Nullable;

/**
 * A lease of like VMs, as a user describes it.
 *
 * @param start {@code best_effort}, {@code now}, or a time for the server
 * @param deadline a time for the server, or empty
 */
public record LeaseOrder(
        int vms,
        Capacity each,
        String start,
        long seconds,
        String deadline,
        boolean preemptible,
        @Nullable DiskImage image,
        Map<String, String> extras) {

    /** A relative time is left to the server's clock. A local one gets the zone's offset. */
    public static String timeForServer(String written, ZoneId zone) {
        if (written.startsWith("+")) {
            return "+" + Times.formatSpan(WallClockTimes.duration(written.substring(1)));
        }

        return WallClockTimes.withOffset(WallClockTimes.instant(written, 0, zone), zone);
    }

    public static String startForServer(String written, ZoneId zone) {
        return switch (written.toLowerCase(Locale.ROOT)) {
            case HaizeaAttribute.BEST_EFFORT, "best-effort" -> HaizeaAttribute.BEST_EFFORT;
            case HaizeaAttribute.NOW -> HaizeaAttribute.NOW;
            default -> timeForServer(written, zone);
        };
    }

    /** Written directly: JAXB would double the time that a command takes. */
    public String toXml() {
        StringWriter text = new StringWriter();
        try {
            XMLStreamWriter xml = new OutputFactoryImpl().createXMLStreamWriter(text);
            open(xml, "lease", "preemptible", Boolean.toString(preemptible));
            nodes(xml);
            times(xml);
            open(xml, "software");
            if (image != null) {
                leaf(xml, "disk-image", "id", image.id(), "size", Long.toString(image.megabytes()));
            } else {
                leaf(xml, "none");
            }
            xml.writeEndElement();
            if (!extras.isEmpty()) {
                open(xml, "extra");
                for (Map.Entry<String, String> extra : extras.entrySet()) {
                    leaf(xml, "attr", "name", extra.getKey(), "value", extra.getValue());
                }
            }
            xml.writeEndDocument();
            xml.close();
        } catch (XMLStreamException e) {
            throw new InputException("a name or key has a character that cannot be sent: " + e.getMessage());
        }
        return text.toString();
    }

    private void nodes(XMLStreamWriter xml) throws XMLStreamException {
        open(xml, "nodes");
        open(xml, "node-set", "numnodes", Integer.toString(vms));
        for (Map.Entry<String, Long> amount : each.amounts().entrySet()) {
            leaf(
                    xml,
                    "res",
                    "type",
                    amount.getKey(),
                    "amount",
                    amount.getValue().toString());
        }
        xml.writeEndElement();
        xml.writeEndElement();
    }

    private void times(XMLStreamWriter xml) throws XMLStreamException {
        open(xml, "start");
        if (start.equals(HaizeaAttribute.NOW)) {
            leaf(xml, "now");
        } else if (!start.equals(HaizeaAttribute.BEST_EFFORT)) {
            leaf(xml, "exact", "time", start);
        }
        xml.writeEndElement();
        leaf(xml, "duration", "time", Times.formatSpan(seconds));
        if (!deadline.isEmpty()) {
            leaf(xml, "deadline", "time", deadline);
        }
    }

    private static void open(XMLStreamWriter xml, String name, String... attributes) throws XMLStreamException {
        xml.writeStartElement(name);
        for (int i = 0; i < attributes.length; i += 2) {
            xml.writeAttribute(attributes[i], attributes[i + 1]);
        }
    }

    private static void leaf(XMLStreamWriter xml, String name, String... attributes) throws XMLStreamException {
        open(xml, name, attributes);
        xml.writeEndElement();
    }
}
