package haizea.server.rpc;

import haizea.core.lease.Lease;
import haizea.formats.xml.LeaseReport;
import haizea.formats.xml.LeaseXml;
import jakarta.xml.bind.JAXBException;
import jakarta.xml.bind.Marshaller;
import java.io.StringWriter;
import java.time.ZoneId;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.glassfish.jaxb.runtime.v2.JAXBContextFactory;

/** Writes a lease as XML, with JAXB. */
final class LeasePrinter {
    private final LeaseReport report;

    /** JAXB takes a while to start, so it does that while the server goes on starting. */
    private final CompletableFuture<Marshaller> marshaller = CompletableFuture.supplyAsync(LeasePrinter::marshaller);

    LeasePrinter(ZoneId zone) {
        report = new LeaseReport(zone);
    }

    synchronized String print(Lease lease) {
        StringWriter text = new StringWriter();
        try {
            marshaller.join().marshal(report.of(lease), text);
        } catch (JAXBException e) {
            throw new IllegalStateException("Cannot write lease " + lease.id() + " as XML", e);
        }
        return inAscii(text.toString());
    }

    /** Haizea's client, on Python 2, parses nothing else. JAXB's own escaping would tear surrogate pairs apart. */
    private static String inAscii(String xml) {
        StringBuilder ascii = new StringBuilder(xml.length());
        xml.codePoints().forEach(point -> {
            if (point >= ' ' && point <= '~') {
                ascii.append((char) point);
            } else {
                ascii.append("&#").append(point).append(';');
            }
        });
        return ascii.toString();
    }

    private static Marshaller marshaller() {
        try {
            Marshaller marshaller = new JAXBContextFactory()
                    .createContext(new Class<?>[] {LeaseXml.class}, Map.of())
                    .createMarshaller();
            marshaller.setProperty(Marshaller.JAXB_FRAGMENT, true);
            return marshaller;
        } catch (JAXBException e) {
            throw new IllegalStateException("Cannot bind the lease classes", e);
        }
    }
}
