package haizea.server;

import haizea.core.lease.LeaseState;
import java.io.IOException;
import java.io.StringReader;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Document;
import org.w3c.dom.Element;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;

/** What an XML-RPC answer says about a lease, read as any client would. Text that it did not give is empty. */
record ReportedLease(int id, LeaseState state, Decision decision) {
    record Decision(String start, String end, String hosts, String reason, String price) {}

    static ReportedLease parse(String text) {
        Document document = document(text);
        Element lease = document.getDocumentElement();
        Element given = (Element) lease.getElementsByTagName("decision").item(0);
        Element decision = given == null ? document.createElement("decision") : given;
        return new ReportedLease(
                Integer.parseInt(lease.getAttribute("id")),
                LeaseState.numbered(Integer.parseInt(lease.getAttribute("state"))),
                new Decision(
                        decision.getAttribute("start"),
                        decision.getAttribute("end"),
                        decision.getAttribute("hosts"),
                        decision.getAttribute("reason"),
                        decision.getAttribute("price")));
    }

    private static Document document(String text) {
        try {
            return DocumentBuilderFactory.newDefaultInstance()
                    .newDocumentBuilder()
                    .parse(new InputSource(new StringReader(text)));
        } catch (IOException | ParserConfigurationException | SAXException e) {
            throw new AssertionError(text, e);
        }
    }
}
