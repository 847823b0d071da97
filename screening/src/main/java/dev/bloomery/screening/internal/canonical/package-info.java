/** The one spelling of each word, URL, e-mail address, domain and IP address. */
package dev.bloomery.screening.internal.canonical;
