package yaml11_test

import (
	"fmt"
	"log"

	"github.com/ensure-suite/terraform-provider-ensure/shared/yaml11"
)

func ExampleResolve() {
	for _, d := range []yaml11.Dialect{yaml11.Ansible, yaml11.Terraform} {
		s, err := yaml11.Resolve("0644", d)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(d, s.Kind, s.Value(), s.Rule)
	}
	// Output:
	// ansible int 420 octal
	// terraform int 644 decimal
}

func ExampleLoadOne() {
	vars := "port: 80\nport: 22:22\nurls: [http://x/a?b=c]\n"
	document, err := yaml11.LoadOne("vars.yml", []byte(vars), yaml11.Ansible)
	if err != nil {
		log.Fatal(err)
	}
	for _, duplicate := range document.Duplicates {
		fmt.Printf("line %d: %s\n", duplicate.Second.Line, duplicate)
	}
	for _, pair := range document.Root.Pairs {
		fmt.Println(pair.Name, "=", pair.Value.Value())
		if surprise := yaml11.SurpriseInValue(pair.Name, pair.Value, yaml11.Ansible); surprise != nil {
			fmt.Printf("%d:%d: %s\n", pair.Value.Line, pair.Value.Column, surprise.Message)
		}
	}
	// Output:
	// line 2: duplicate key "port": it is already set on line 1
	// port = 1342
	// 2:7: 22:22 is 1342 for Ansible (a string for Kubernetes and Terraform); write "22:22"
	// urls = [http://x/a?b=c]
}

func ExampleLoad_error() {
	_, err := yaml11.Load("app.yaml", []byte("a: 1\nb: c: d\n"), yaml11.Kubernetes)
	fmt.Println(err)
	// Output:
	// app.yaml:2:5: mapping values are not allowed in this context
}
