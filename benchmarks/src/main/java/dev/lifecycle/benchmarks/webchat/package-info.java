/** The cost of the web chat. */
@NullMarked
package dev.lifecycle.benchmarks.webchat;

import org.jspecify.annotations.NullMarked;
