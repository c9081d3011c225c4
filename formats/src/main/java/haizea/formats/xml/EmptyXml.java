package haizea.formats.xml;

/** An element that says something by being there, such as {@code <now/>}. */
final class EmptyXml extends XmlNode {}
