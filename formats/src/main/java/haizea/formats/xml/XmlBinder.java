package haizea.formats.xml;

import static java.util.Objects.requireNonNull;

import com.fasterxml.aalto.stax.InputFactoryImpl;
import haizea.core.lease.Nodes;
import haizea.formats.io.InputFiles;
import haizea.formats.text.InputException;
import haizea.formats.text.Place;
import haizea.formats.text.Words;
import jakarta.xml.bind.annotation.XmlRootElement;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringReader;
import java.lang.reflect.Field;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.codehaus.stax2.XMLInputFactory2;
import org.jspecify.annotations.Nullable;

/**
 * Fills the JAXB classes from a stream. JAXB's own reader takes longer to start than a month of leases takes to
 * replay, holds the whole document, and passes over a mistyped name. No DTD or entity is ever loaded.
 */
public final class XmlBinder {
    private static final int MAX_DEPTH = 50;
    private static final XMLInputFactory FACTORY = factory();

    private final String source;
    private final Consumer<String> warnings;
    private final Set<String> warnedAbout = new HashSet<>();
    private Class<?> rootType = EmptyXml.class;
    private Class<?> streamedType = Void.class;
    private Consumer<XmlNode> streamedTo = node -> {};

    public XmlBinder(String source, Consumer<String> warnings) {
        this.source = source;
        this.warnings = warnings;
    }

    /** Hands each element of this type over as soon as it is read, and does not keep it. */
    public <T extends XmlNode> XmlBinder streaming(Class<T> type, Consumer<T> consumer) {
        streamedType = type;
        streamedTo = node -> consumer.accept(type.cast(node));
        return this;
    }

    public <T extends XmlNode> T read(Path file, Class<T> root) {
        try (InputStream in = InputFiles.bytes(file)) {
            return read(FACTORY.createXMLStreamReader(in), root);
        } catch (IOException e) {
            throw InputException.cannot("read it", file, e);
        } catch (XMLStreamException e) {
            throw broken(e);
        }
    }

    public <T extends XmlNode> T read(String text, Class<T> root) {
        try {
            return read(FACTORY.createXMLStreamReader(new StringReader(text)), root);
        } catch (XMLStreamException e) {
            throw broken(e);
        }
    }

    private static XMLInputFactory factory() {
        XMLInputFactory factory = new InputFactoryImpl();
        factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
        // Lazy parsing would report broken text as an unchecked exception without a place.
        factory.setProperty(XMLInputFactory2.P_LAZY_PARSING, false);
        return factory;
    }

    private InputException broken(XMLStreamException e) {
        int line = e.getLocation() == null ? 0 : e.getLocation().getLineNumber();
        String problem = String.valueOf(e.getMessage()).lines().findFirst().orElse("");
        boolean notXml = rootType == WorkloadXml.class && problem.contains("in prolog");
        return new InputException(
                new Place(source, line),
                "broken XML: " + problem + (notXml ? " (an SWF log's name must end in .swf)" : ""));
    }

    private <T extends XmlNode> T read(XMLStreamReader xml, Class<T> root) throws XMLStreamException {
        rootType = root;
        String expected =
                requireNonNull(root.getAnnotation(XmlRootElement.class)).name();
        while (!xml.isStartElement()) {
            xml.next();
        }
        if (!xml.getLocalName().equalsIgnoreCase(expected)) {
            throw new InputException(place(xml), "expected <" + expected + ">, not <" + xml.getLocalName() + ">");
        }
        try {
            T document = root.cast(element(xml, root));
            while (xml.hasNext()) {
                xml.next();
            }
            xml.close();
            return document;
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("Cannot bind " + root, e);
        }
    }

    private XmlNode element(XMLStreamReader xml, Class<?> type)
            throws XMLStreamException, ReflectiveOperationException {
        Binding binding = Binding.of(type);
        XmlNode node = binding.create();
        node.source = source;
        node.tag = xml.getLocalName();
        node.line = xml.getLocation().getLineNumber();
        for (int i = 0; i < xml.getAttributeCount(); i++) {
            Field field = lookUp(binding.attributes, xml.getAttributeLocalName(i), "attribute", node, xml);
            if (field != null) {
                field.set(node, xml.getAttributeValue(i));
            }
        }
        for (int event = xml.next(); event != XMLStreamConstants.END_ELEMENT; event = xml.next()) {
            if (event == XMLStreamConstants.START_ELEMENT) {
                child(xml, node, lookUp(binding.children, xml.getLocalName(), "element", node, xml));
            } else if (xml.isCharacters() && !xml.isWhiteSpace()) {
                throw new InputException(
                        place(xml),
                        "<" + node.tag + "> cannot hold the text "
                                + Words.quote(xml.getText().strip()));
            }
        }
        return node;
    }

    @SuppressWarnings("unchecked") // A repeating child's field is a list of its type.
    private void child(XMLStreamReader xml, XmlNode parent, Binding.@Nullable Child child)
            throws XMLStreamException, ReflectiveOperationException {
        if (child == null || child.type() == String.class) {
            skip(xml);
            return;
        }
        XmlNode node = element(xml, child.type());
        if (child.type() == streamedType) {
            streamedTo.accept(node);
        } else if (child.repeats()) {
            List<XmlNode> siblings = (List<XmlNode>) child.field().get(parent);
            if (node instanceof NodesXml.NodeSetXml && siblings.size() == Nodes.MAX_SETS) {
                throw node.problem("there are more node-sets than the limit of " + Nodes.MAX_SETS);
            }
            siblings.add(node);
        } else if (child.field().get(parent) == null) {
            child.field().set(parent, node);
        } else {
            throw node.problem("<" + parent.tag + "> has a second <" + node.tag + ">");
        }
    }

    /** Haizea passes over names that it does not know. So do we, with a warning, unless one looks like a slip. */
    private <T> @Nullable T lookUp(
            Map<String, T> known, String name, String kind, XmlNode parent, XMLStreamReader xml) {
        T found = known.get(name);
        if (found == null) {
            found = known.get(name.toLowerCase(Locale.ROOT));
        }
        if (found == null && warnedAbout.add(parent.tag + " " + name)) {
            String problem = "<" + parent.tag + "> has no " + kind + " " + Words.quote(name);
            String suggestion = Binding.of(rootType).knowsAnywhere(name.toLowerCase(Locale.ROOT))
                    ? "; that belongs elsewhere" + expected(known)
                    : Words.suggestion(name, known.keySet());
            if (!suggestion.isEmpty()) {
                throw new InputException(place(xml), problem + suggestion);
            }
            warnings.accept(place(xml) + ": " + problem + "; it is ignored");
        }
        return found;
    }

    private static String expected(Map<String, ?> known) {
        return known.isEmpty() ? "" : ". It may have " + String.join(", ", known.keySet());
    }

    private void skip(XMLStreamReader xml) throws XMLStreamException {
        for (int depth = 1; depth > 0; ) {
            int event = xml.next();
            depth += event == XMLStreamConstants.START_ELEMENT ? 1 : event == XMLStreamConstants.END_ELEMENT ? -1 : 0;
            if (depth > MAX_DEPTH) {
                throw new InputException(place(xml), "elements are nested more than " + MAX_DEPTH + " deep");
            }
        }
    }

    private Place place(XMLStreamReader xml) {
        return new Place(source, xml.getLocation().getLineNumber());
    }
}
