/** XML-RPC, with the nil and i8 extensions. Values are null, Boolean, Long, Double, String, byte[], List and Map. */
@NullMarked
package haizea.formats.xmlrpc;

import org.jspecify.annotations.NullMarked;
