package dev.bloomery.example;

import java.util.List;
import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/customers")
class CustomerController {
  private final Customers customers;

  CustomerController(Customers customers) {
    this.customers = customers;
  }

  @GetMapping("/{id}")
  ResponseEntity<Customer> byId(@PathVariable long id) {
    return ResponseEntity.of(customers.findById(id));
  }

  @GetMapping
  ResponseEntity<Customer> byEmail(@RequestParam String email) {
    return ResponseEntity.of(customers.findFirstByEmailIgnoreCase(email));
  }

  /** Creates a customer for each email, or none if one of them is taken. */
  @PostMapping
  List<Customer> create(@RequestParam List<String> email) {
    return customers.saveAll(email.stream().map(Customer::new).toList());
  }

  @ExceptionHandler(DataIntegrityViolationException.class)
  ResponseEntity<String> refused() {
    return ResponseEntity.status(HttpStatus.CONFLICT).body("an email is taken or too long\n");
  }
}
