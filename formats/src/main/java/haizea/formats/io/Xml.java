package haizea.formats.io;

import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.w3c.dom.ls.DOMImplementationLS;
import org.w3c.dom.ls.LSSerializer;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** Reads, builds and writes the XML documents of other systems. Document types are refused. */
public final class Xml {
    private Xml() {}

    /** The root element. */
    public static Element parse(String text) throws IOException {
        try {
            DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultNSInstance();
            factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
            DocumentBuilder builder = factory.newDocumentBuilder();
            builder.setErrorHandler(new DefaultHandler());
            return builder.parse(new InputSource(new StringReader(text))).getDocumentElement();
        } catch (SAXParseException e) {
            throw new IOException("line " + e.getLineNumber() + ": " + e.getMessage(), e);
        } catch (SAXException | ParserConfigurationException e) {
            throw new IOException(e.getMessage(), e);
        }
    }

    public static String write(Element root) {
        LSSerializer serializer =
                ((DOMImplementationLS) root.getOwnerDocument().getImplementation()).createLSSerializer();
        serializer.getDomConfig().setParameter("xml-declaration", false);
        return serializer.writeToString(root);
    }

    /** The elements at the end of a path of names; {@code *} is any name. */
    public static List<Element> all(Element parent, String... path) {
        List<Element> found = List.of(parent);
        for (String name : path) {
            List<Element> children = new ArrayList<>();
            for (Element element : found) {
                for (Node node = element.getFirstChild(); node != null; node = node.getNextSibling()) {
                    if (node instanceof Element child && (name.equals("*") || name.equals(child.getLocalName()))) {
                        children.add(child);
                    }
                }
            }
            found = children;
        }
        return found;
    }

    public static Optional<Element> first(Element parent, String... path) {
        return all(parent, path).stream().findFirst();
    }

    /** Empty if there is no such element. */
    public static String text(Element parent, String... path) {
        return first(parent, path)
                .map(element -> element.getTextContent().strip())
                .orElse("");
    }

    /** Adds a child, with attributes as names and values in turn. */
    public static Element add(Element parent, String name, String... attributes) {
        Element child = parent.getOwnerDocument().createElementNS(null, name);
        for (int i = 0; i < attributes.length; i += 2) {
            child.setAttributeNS(null, attributes[i], attributes[i + 1]);
        }
        parent.appendChild(child);
        return child;
    }

    /** As {@link #add}, in place of any children of that name. */
    public static Element replace(Element parent, String name, String... attributes) {
        all(parent, name).forEach(parent::removeChild);
        return add(parent, name, attributes);
    }

    /** The child of that name, which is added if there is none. */
    public static Element ensure(Element parent, String name, String... attributes) {
        return first(parent, name).orElseGet(() -> add(parent, name, attributes));
    }
}
