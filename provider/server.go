package main

import (
	"context"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

// A leanServer serves the calls that each resource instance gets on an empty
// context. The framework keeps every call's context until the process ends, and
// with it that call's loggers and gRPC stream, which come to 20 KB. The
// framework itself cancels the calls when Terraform stops the provider.
//
// It is for runs that keep no log, since the loggers are in the context.
type leanServer struct{ tfprotov6.ProviderServer }

func (s leanServer) ValidateResourceConfig(_ context.Context, req *tfprotov6.ValidateResourceConfigRequest) (*tfprotov6.ValidateResourceConfigResponse, error) {
	return s.ProviderServer.ValidateResourceConfig(context.Background(), req)
}

func (s leanServer) UpgradeResourceState(_ context.Context, req *tfprotov6.UpgradeResourceStateRequest) (*tfprotov6.UpgradeResourceStateResponse, error) {
	return s.ProviderServer.UpgradeResourceState(context.Background(), req)
}

func (s leanServer) UpgradeResourceIdentity(_ context.Context, req *tfprotov6.UpgradeResourceIdentityRequest) (*tfprotov6.UpgradeResourceIdentityResponse, error) {
	return s.ProviderServer.UpgradeResourceIdentity(context.Background(), req)
}

func (s leanServer) ReadResource(_ context.Context, req *tfprotov6.ReadResourceRequest) (*tfprotov6.ReadResourceResponse, error) {
	return s.ProviderServer.ReadResource(context.Background(), req)
}

func (s leanServer) PlanResourceChange(_ context.Context, req *tfprotov6.PlanResourceChangeRequest) (*tfprotov6.PlanResourceChangeResponse, error) {
	return s.ProviderServer.PlanResourceChange(context.Background(), req)
}

func (s leanServer) ApplyResourceChange(_ context.Context, req *tfprotov6.ApplyResourceChangeRequest) (*tfprotov6.ApplyResourceChangeResponse, error) {
	return s.ProviderServer.ApplyResourceChange(context.Background(), req)
}
