package haizea.formats.trace;

import haizea.core.lease.LeaseRequest;
import haizea.core.lease.Site;
import haizea.formats.text.Words;
import haizea.formats.xml.WorkloadXml;
import haizea.formats.xml.XmlParts;
import haizea.formats.xml.XmlPrinter;
import java.io.Writer;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes an LWF trace, one request at a time. */
public final class WorkloadWriter {
    /** What comes before the requests. */
    public record Heading(
            String name,
            String description,
            Map<String, String> attributes,
            @Nullable Site site) {}

    private final XmlPrinter printer;

    public WorkloadWriter(Writer out, Heading heading) {
        WorkloadXml workload = new WorkloadXml();
        workload.name = Words.oneLine(heading.name);
        workload.description = Words.oneLine(heading.description);
        workload.attributes = XmlParts.attributes(heading.attributes);
        workload.site = heading.site == null ? null : XmlParts.site(heading.site);
        printer = new XmlPrinter(out);
        printer.open("lease-workload", workload);
        printer.open("lease-requests", new WorkloadXml.RequestsXml());
    }

    public void add(LeaseRequest request, long realSeconds) {
        WorkloadXml.RequestXml xml = new WorkloadXml.RequestXml();
        xml.arrival = XmlParts.span(request.timing().submit());
        if (realSeconds < request.timing().duration()) {
            xml.realduration = XmlParts.time(XmlParts.span(realSeconds));
        }
        xml.lease = XmlParts.lease(request, XmlParts::span);
        printer.print("lease-request", xml);
    }

    public void finish() {
        printer.finish();
    }
}
